#pragma once

#include "pipeline/programs/languages.h"
#include "pipeline/programs/program.h"

namespace casemill {

// A compiler or an interpreter is not installed.
class MissingTool : public io::Error {
 public:
  using io::Error::Error;
};

// Builds one program, with the commands from its row in the table of languages. Every member throws
// io::Error.
class Builder {
 public:
  // `name` is what messages call the program.
  Builder(const Language& language, std::string name, io::CommandLine flags, BuildPaths paths,
          const io::RunLimits& limits = kToolLimits);

  // Compiles the sources. An interpreter parses them instead, so that a syntax error is a compile error.
  [[nodiscard]] Build build(Slot& slot);
  // The run of the compiler. Requires: the language has a compiler.
  [[nodiscard]] io::Run compilation(Slot& slot) const;

 private:
  [[nodiscard]] io::Run syntax_check(Slot& slot) const;
  [[nodiscard]] Program program_for(const Tool& tool, Slot& slot) const;
  [[nodiscard]] io::CommandLine expand(std::string word, bool is_in_directory) const;
  [[nodiscard]] bool is_overridden(std::string_view word) const;
  [[nodiscard]] std::string locate(const Tool& tool, Slot& slot) const;

  const Language& language_;
  std::string name_;
  io::CommandLine flags_;
  bool defines_judge_macro_;
  BuildPaths paths_;
  io::RunLimits limits_;
};

// Creates the folder, and returns a path in it for BuildPaths::product.
[[nodiscard]] std::string product_in(const std::string& folder);

// A TMPDIR setting for a compiler. A compiler that is killed leaves its temporary files behind, so they must
// be in scratch space.
[[nodiscard]] std::string temporary_files_beside(const std::string& path);

// A failed build, whose message is "NAME does not compile (...):" and then the output of the compiler.
[[nodiscard]] Build compile_error(const std::string& name, const io::RunResult& result);

}  // namespace casemill
