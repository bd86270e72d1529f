#pragma once

#include <string>

#include "io/base/scratch_directory.h"
#include "pipeline/judge/runner.h"

namespace casemill {

// Turns what the user gave for a solution or a checker into a command. The path of a C, C++, Java or Rust
// source is compiled into `scratch`, and that of a Python source is interpreted. Anything else is split
// into words. No shell is involved.
//
// Throws: io::Error, with the compiler's messages if it failed.
[[nodiscard]] io::CommandLine prepare_program(const std::string& given, std::uint64_t memory_bytes,
                                              const io::ScratchDirectory& scratch, Runner& runner);

// A spelling of `path` that no program can take for an option.
[[nodiscard]] inline std::string as_argument(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace casemill
