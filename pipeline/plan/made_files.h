#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "pipeline/judge/run_context.h"
#include "pipeline/package/package.h"

namespace casemill {

// Makes files of a package from their recipes, in scratch space. They last as long as this object.
//
// Call want() for each file, and then run_generator() for each call and assemble() for each file, in that
// order. Calls of each of those two may overlap.
class MadeFiles {
 public:
  struct File {
    std::string path;   // Empty if it was not made.
    std::string fault;  // Why not. Empty for an optional file that its generator did not write.
  };

  // Both must outlive this object.
  MadeFiles(const Package& package, RunContext& context) : package_(package), context_(context) {}

  // Requires: the file has a recipe that is no link.
  void want(const std::string& file);
  [[nodiscard]] std::vector<std::string> wanted() const;
  // The calls that the wanted files need, each once.
  [[nodiscard]] std::map<ProgramSource, std::vector<GeneratorCall>> calls() const;

  // Neither throws: a failure becomes the fault of the files. The cache gets the results if
  // `is_worth_caching`.
  void run_generator(const GeneratorCall& call, const Build& generator, bool is_worth_caching, Slot& slot);
  void assemble(const std::string& file);

  // Null unless the file is wanted.
  [[nodiscard]] const File* find(const std::string& file) const;

  // A path that is removed with the made files. Calls may overlap.
  [[nodiscard]] const io::ScratchPath& new_scratch_path() const;

 private:
  struct GeneratorRun {
    std::set<std::string> names;  // What the files may take from it.
    std::string folder;           // Holds those that it has made.
    std::string fault;
  };

  [[nodiscard]] std::string try_generator(const Program& generator, const io::CommandLine& arguments,
                                          const GeneratorRun& run, Slot& slot) const;
  [[nodiscard]] File join_pieces(const Recipe& recipe) const;

  const Package& package_;
  RunContext& context_;
  std::map<std::string, File> files_;
  std::map<GeneratorCall, GeneratorRun> runs_;
  mutable std::mutex mutex_;
  mutable std::deque<io::ScratchPath> scratch_paths_;
};

}  // namespace casemill
