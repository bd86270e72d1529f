#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "io/base/scratch_directory.h"
#include "io/files/path_claims.h"
#include "io/files/test_file.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {

// The directory that gets failing cases, each as a test of its own: STEM-caseK.in and STEM-caseK.ans.
// STEM is the input's path below the PATH that the user gave. If an earlier input has the same stem, the
// folder's name is added, as in "secret-1", and if need be a number, as in "secret-1~2".
class SavedFailures {
 public:
  // Passes a file's text to the sink that it is given.
  using Contents = std::function<void(const TextSink&)>;

  // Takes out of `files` the cases that an earlier run saved from the others, and returns their names.
  // Throws io::Error if a case would be saved beside its own input.
  [[nodiscard]] static std::vector<std::string> set_apart(const std::string& directory,
                                                          std::vector<io::TestFile>& files);

  // Settles every input's stem now, so that none depends on which files fail or on shards.
  // Requires: `claims` has all that the run reads.
  SavedFailures(const std::string& directory, std::span<const io::TestFile> files, io::PathClaims claims);

  // With the directory, and without an extension.
  [[nodiscard]] std::string stem_of(const io::TestFile& test, std::uint64_t case_number) const {
    return stems_.at(test.input.name) + std::to_string(case_number);
  }

  // Returns "; saved as PATH", for a failure's message. `answer` may be null. Calls may overlap.
  // Throws io::Error, also if that would replace an input.
  [[nodiscard]] std::string save(const io::TestFile& test, std::uint64_t case_number, const Contents& input,
                                 const Contents& answer) const;

 private:
  io::PathClaims claims_;
  std::unordered_map<std::string, std::string> stems_;  // With the directory, by the input's name.
};

// `file` must outlive the result.
[[nodiscard]] SavedFailures::Contents contents_of(const io::ScratchPath& file);

// Writes STEM.in, and STEM.ans unless `answer` is null. No earlier answer ever stands beside that input.
// Throws io::Error.
void save_test(const std::string& stem, const SavedFailures::Contents& input,
               const SavedFailures::Contents& answer);

}  // namespace casemill
