#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/base/file.h"

namespace casemill::io {

inline constexpr std::string_view kStandardInputName = "<stdin>";

// The path of a file, and the name by which the user knows it. The two differ for an unpacked copy.
struct NamedPath {
  std::string path;
  std::string name;

  [[nodiscard]] File open() const { return File::open(path, name); }
};

// An input, and where its answer belongs.
struct TestFile {
  NamedPath input;
  NamedPath answer;  // Where its judge expects the answer. Inside an archive, nothing can be written there.
  NamedPath stored_answer;  // Where to look for an existing answer.
  // Relative to the path that the user gave. An answer outside that path has its bare name.
  std::string relative_input;
  std::string relative_answer;

  FileStatus status{};
  bool is_standard_input = false;
  bool in_archive = false;  // The input was in an archive or compressed, so its path leads to a copy.
  // If set, `stored_answer` is a decompressed copy, and `answer` has the plain name.
  bool has_compressed_answer = false;
  std::string error;  // Why the input cannot be read. Usually empty.

  [[nodiscard]] bool is_regular() const { return S_ISREG(status.st_mode); }
  // Whether the input can be read only once, as a pipe can.
  [[nodiscard]] bool is_stream() const { return is_standard_input || !is_regular(); }
  [[nodiscard]] std::uint64_t size() const { return is_regular() ? status.st_size : 0; }
  // Opens the input. Throws Error, with `error` if that is set.
  [[nodiscard]] File open() const;
};

}  // namespace casemill::io
