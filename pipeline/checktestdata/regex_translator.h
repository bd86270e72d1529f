#pragma once

// POSIX extended regular expressions, respelled for RE2. Its own POSIX mode takes a backslash between square
// brackets for an escape, and refuses the counts above 1,000 that limits on lengths are written with.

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
  std::optional<ByteRun> run;  // If set, the rest is not.
  std::string pattern;         // For Latin-1, so that a character is a byte.
  std::uint64_t states = 0;    // Roughly, with every count written out.
};

// Gives up on a pattern that is malformed or too large.
[[nodiscard]] Translation translate_regex(std::string_view pattern);

}  // namespace casemill::ctd
