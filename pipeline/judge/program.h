#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/judge/endings.h"
#include "pipeline/judge/run_directory.h"
#include "pipeline/judge/scheduler.h"
#include "pipeline/result/file_result.h"

namespace casemill {

struct Bundle;

// A solution or a checker, as the user or a package names it.
struct ProgramSource {
  // The path of a source or an executable, or a command that starts with one. With a bundle, only its name.
  std::string given;
  // They follow the language's own flags, and replace one of the form NAME=VALUE that has their NAME.
  io::CommandLine compile_flags;
  std::shared_ptr<const Bundle> bundle;  // Null outside a package.

  auto operator<=>(const ProgramSource&) const = default;
};

struct Program {
  io::CommandLine command;
  std::vector<std::string> environment;
  bool is_from_source = false;
  bool is_isolated = false;  // Each run has a fresh directory, with the belongings in it.
  std::vector<Belonging> belongings;
  io::RunLimits tool_limits = kToolLimits;

  // A run of it with these further arguments.
  [[nodiscard]] io::Run run_with(const io::CommandLine& arguments, const io::RunLimits& limits) const;
  [[nodiscard]] io::Run run_with(const io::CommandLine& arguments = {}) const {
    return run_with(arguments, tool_limits);
  }
  // A spelling of `path` that it finds, and cannot take for an option.
  [[nodiscard]] std::string argument_for(const std::string& path) const;
  [[nodiscard]] bool is_python() const;
};

// A run of a checker, an interactor or a validator, with its fresh directory if it is to have one.
struct ToolRun {
  ToolRun(const Program& program, const io::CommandLine& arguments, const io::ScratchDirectory& scratch,
          std::span<const Belonging> more_belongings = {});

  io::Run run;
  std::optional<FreshDirectory> directory;
};

struct Build {
  // kOk, kCompileError, or kSkipped for a bundle whose language is not known or not installed.
  Verdict verdict = Verdict::kAccepted;
  std::string message;  // Why not. A compile error has several lines, with the compiler's own.
  Program program;
  std::vector<std::string> warnings;

  // The message on one line, with the compiler's first error.
  [[nodiscard]] std::string summary() const;
};

// Compiles a source into `scratch`, or finds a command's program. No shell is involved.
// Throws io::Error for a fault that is not in the code, such as an unreadable file or a missing compiler.
[[nodiscard]] Build build_program(const ProgramSource& source, const io::ScratchDirectory& scratch,
                                  Slot& slot);

// A spelling of `path` that no program can take for an option.
[[nodiscard]] inline std::string as_argument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace casemill
