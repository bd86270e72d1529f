#pragma once

#include <string>
#include <vector>

#include "io/base/scratch_directory.h"
#include "pipeline/judge/scheduler.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// A solution or a checker, as the user names it.
struct ProgramSource {
  std::string given;  // The path of a source or an executable, or a command that starts with one.
  // They follow the language's own flags, and replace one of the form NAME=VALUE that has their NAME.
  io::CommandLine compile_flags;
};

struct Program {
  io::CommandLine command;
  std::vector<std::string> environment;
  bool is_from_source = false;

  // A run of it with these further arguments, under the limits for tools.
  [[nodiscard]] io::Run run_with(const io::CommandLine& arguments = {}) const;
  [[nodiscard]] bool is_python() const;
};

struct Build {
  Status verdict = Status::kOk;  // Or kCompileError.
  std::string message;           // Of a compile error: several lines, with the compiler's own.
  Program program;
  std::vector<std::string> warnings;
};

// Compiles a source into `scratch`, or finds a command's program. No shell is involved.
// Throws io::Error if the fault is not in the source's code: it cannot be read, say, or its compiler is
// missing.
[[nodiscard]] Build build_program(const ProgramSource& source, std::uint64_t memory_bytes,
                                  const io::ScratchDirectory& scratch, Slot& slot);

// A spelling of `path` that no program can take for an option.
[[nodiscard]] inline std::string as_argument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace casemill
