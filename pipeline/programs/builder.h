#pragma once

#include "io/cache/cache.h"
#include "pipeline/programs/dependencies.h"
#include "pipeline/programs/languages.h"
#include "pipeline/programs/precompiled_headers.h"
#include "pipeline/programs/program.h"
#include "pipeline/programs/toolchains.h"

namespace casemill {

// A compiler or an interpreter is not installed.
class MissingTool : public io::Error {
 public:
  using io::Error::Error;
};

// What the builds of one command share.
struct BuildServices {
  const io::ScratchDirectory& scratch;
  io::Cache& cache;
  // Whether the sandbox keeps a guest to its own files and the system's. If not, a hash of those files does
  // not cover all that the guest can read.
  bool are_guests_sealed;
  PrecompiledHeaders precompiled;
  Toolchains toolchains{scratch};
  HeaderHasher headers;
};

struct BuildJob {
  const ProgramSource& source;
  // Unused paths, at which the build may create folders. They last as long as the program.
  std::string home;
  std::string products;
  BuildServices& services;
  Slot& slot;

  [[nodiscard]] io::Reach reach() const {
    return source.is_guest() ? io::Reach::kSystem : io::Reach::kAllButAnswers;
  }
};

// Builds one program, with the commands from its row in the table of languages. Every member throws
// io::Error.
class Builder {
 public:
  // `name` is what messages call the program. The builder chooses the paths of the product and the temporary
  // files.
  Builder(const BuildJob& job, const Language& language, std::string name, io::CommandLine flags,
          BuildPaths paths);

  // Compiles the sources, unless the cache has the result. An interpreter parses them instead, so that a
  // syntax error is a compile error.
  [[nodiscard]] Build build();

 private:
  [[nodiscard]] io::RunResult compile();
  [[nodiscard]] io::RunResult compile_c_or_cpp(io::Run run, std::vector<std::string>& header_lists) const;
  [[nodiscard]] bool precompile(const std::string& folder) const;
  [[nodiscard]] io::RunResult check_syntax() const;
  [[nodiscard]] io::Run run_of(const Tool& tool) const;

  [[nodiscard]] bool is_sealed() const { return job_.source.is_guest() && job_.services.are_guests_sealed; }
  [[nodiscard]] std::optional<io::Digest> hash_with_sources(const Tool& tool) const;
  [[nodiscard]] std::optional<io::Digest> fingerprint() const;

  [[nodiscard]] Program program_for(const Tool& tool) const;
  [[nodiscard]] io::CommandLine expand(std::string word, bool is_in_directory) const;
  [[nodiscard]] bool is_overridden(std::string_view word) const;
  [[nodiscard]] std::string locate(const Tool& tool) const;

  const BuildJob& job_;
  const Language& language_;
  std::string name_;
  io::CommandLine flags_;
  bool defines_judge_macro_;
  FreshDirectory temporary_;
  BuildPaths paths_;
  std::optional<io::Digest> products_key_;  // See CachedCompilation.
};

// Gives a compiler or a build script a folder for its temporary files.
void prepare_build(io::Run& run, const std::string& temporary);

// A failed build, whose message is "NAME does not compile (...):" and then the output of the compiler.
[[nodiscard]] Build compile_error(const std::string& name, const io::RunResult& result);

}  // namespace casemill
