#pragma once

// Translates POSIX extended regular expressions to RE2's syntax. RE2's own POSIX mode treats a backslash in
// square brackets as an escape, and rejects the counts above 1,000 that length limits often use.

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace casemill::ctd {

using ByteSet = std::bitset<256>;

struct Repeats {
  static constexpr std::uint64_t kUnbounded = UINT64_MAX;

  std::uint64_t least = 1;
  std::uint64_t most = 1;
};

// A pattern such as [a-z]{1,100000}, which needs no automaton.
struct ByteRun {
  ByteSet bytes;
  Repeats repeats;
};

struct Translation {
  std::optional<ByteRun> run;  // If set, the other members are unused.
  std::string pattern;         // For RE2's Latin-1 mode, where a character is a byte.
  std::uint64_t states = 0;    // An estimate, with every repeat count expanded.
};

// Calls fail_script if the pattern is malformed or too large.
[[nodiscard]] Translation translate_regex(std::string_view pattern);

}  // namespace casemill::ctd
