#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/programs/endings.h"
#include "pipeline/programs/run_directory.h"
#include "pipeline/result/file_result.h"
#include "pipeline/schedule/scheduler.h"

namespace casemill {

struct Bundle;

// A program as the user or a package names it, before it is built.
struct ProgramSource {
  // The path of a source or an executable, or a command that starts with one. With a bundle, this is only a
  // name for messages. Empty if there is no program.
  std::string given;
  // These follow the default flags of the language. One of the form NAME=VALUE replaces a default with that
  // NAME.
  io::CommandLine compile_flags;
  std::shared_ptr<const Bundle> bundle;  // Null outside a package.

  auto operator<=>(const ProgramSource&) const = default;
};

// A program that is ready to run.
struct Program {
  io::CommandLine command;
  std::vector<std::string> environment;
  bool is_from_source = false;
  bool is_shell_script = false;
  bool is_isolated = false;  // Each run gets a fresh directory that holds the extra files.
  std::vector<ProgramFile> extra_files;
  io::RunLimits tool_limits = kToolLimits;

  // A run of the program with these further arguments.
  [[nodiscard]] io::Run run_with(const io::CommandLine& arguments, const io::RunLimits& limits) const;
  [[nodiscard]] io::Run run_with(const io::CommandLine& arguments = {}) const {
    return run_with(arguments, tool_limits);
  }
  // `path` as an argument for this program, which may run in another directory.
  [[nodiscard]] std::string argument_for(const std::string& path) const;
  [[nodiscard]] bool is_python() const;
};

// A run of a checker, an interactor, a validator or a generator. It owns the fresh directory, if the run
// needs one.
struct ToolRun {
  ToolRun(const Program& program, const io::CommandLine& arguments, const io::ScratchDirectory& scratch,
          std::span<const ProgramFile> more_files = {});

  // Runs a generator with `output` as its standard output. Returns how it failed, or "" if it succeeded.
  [[nodiscard]] std::string run_into(const io::ScratchPath& output, Slot& slot);

  io::Run run;
  std::optional<FreshDirectory> directory;
};

struct Build {
  // kAccepted on success. Otherwise kCompileError, kNotRun if the language is unknown or not installed,
  // kMissing if a file of a bundle is absent, or kError.
  Verdict verdict = Verdict::kAccepted;
  std::string message;  // Why the build failed. A compile error has several lines.
  Program program;
  std::vector<std::string> warnings;

  [[nodiscard]] bool has_succeeded() const { return verdict == Verdict::kAccepted; }
  // The message on one line, with the compiler's first error.
  [[nodiscard]] std::string summary() const;
};

// Compiles a source, or finds the executable of a command. No shell is involved. Call it through BuildCache.
// It never throws: a failure is in the verdict of the build.
//
// `home` and `products` are unused paths, at which it may create folders.
[[nodiscard]] Build build_program(const ProgramSource& source, const std::string& home,
                                  const std::string& products, Slot& slot);

// A spelling of `path` that no program can take for an option.
[[nodiscard]] inline std::string as_argument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace casemill
