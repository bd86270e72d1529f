#pragma once

// How the files that a package does not store are made.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/programs/program.h"

namespace casemill {

struct GeneratorCall {
  ProgramSource program;
  // The arguments. If a run fails and there are further ones, those are tried next.
  std::vector<io::CommandLine> attempts;

  auto operator<=>(const GeneratorCall&) const = default;
};

// The contents of a file: its text, its copies, what its generator makes, and its tail, in that order.
struct Recipe {
  // The name that stands for the standard output of a generator.
  static constexpr std::string_view kPrinted = "-";

  std::string text;
  std::vector<std::string> copies;  // Absolute paths.
  std::optional<GeneratorCall> generator;
  // The first of these that the generator writes is taken. Files with equal calls share one run.
  std::vector<std::string> generated_names{std::string(kPrinted)};
  std::string tail;

  // If set, it writes the contents in this process instead. It returns false to leave an optional file out.
  std::function<bool(const io::File&)> write;

  std::string link;  // If set, the file has no contents, but is a link to this other file of the package.
  bool is_optional = false;  // The generator need not write it.
  bool is_private = false;   // The judge expects no such file, so it is never written into the package.
};

// A program that must run before the tests of its package are known. It runs in a copy of the package.
struct TestScript {
  std::string file;  // If empty, there is no program, and the copy holds what the package's recipes make.
  ProgramSource program;  // If empty, Bash runs `file` in the copy.
  // What the copy holds, by names that may start with up to kMaxLevelsAbove times "../".
  std::vector<ProgramFile> files;
  std::map<std::string, std::string> written_files;
  std::string folder;      // The working directory.
  std::string printed_to;  // If set, standard output goes to this file of the copy.

  static constexpr int kMaxLevelsAbove = 4;
};

}  // namespace casemill
