#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/text/tokenizer.h"

namespace casemill::io {

// Summarizes the whitespace before each token in two bits, so that strict formatting can be checked for many
// tokens at once. A token has a *break* if a line feed directly precedes it. It is *suspect* if it is the
// first, has a leading zero, or is not preceded by exactly one space or line feed. Not thread-safe.
class Gaps {
 public:
  // Replaces the contents. Requires: `tokens` was read from `text`.
  void read(std::string_view text, const Tokens& tokens, const Kernel& kernel);

  // Returns true if the token is not suspect and its break bit equals `breaks`.
  [[nodiscard]] bool is_usual(std::size_t token, std::uint64_t breaks) const {
    return (suspects_[token / 64] >> token % 64 & 1) == 0 &&
           (breaks_[token / 64] >> token % 64 & 1) == breaks;
  }

  // Like is_usual, for 1 to 64 tokens. `breaks` has one bit per token.
  [[nodiscard]] bool are_strict(std::size_t first, std::size_t count, std::uint64_t breaks) const {
    return unusual_from(first, breaks) << (64 - count) == 0;
  }

  // Counts the tokens from `first`, up to `count`, until one is suspect or its break bit differs from
  // `pattern`, whose lowest `period` bits repeat. Requires: 1 <= period <= 64.
  [[nodiscard]] std::size_t count_strict(std::size_t first, std::size_t count, std::uint64_t pattern,
                                         std::size_t period) const;

  // Returns the token's byte offset. Time: linear in its distance from the previous token asked for.
  [[nodiscard]] std::size_t offset_of(std::size_t token);

 private:
  [[nodiscard]] static std::uint64_t bits_from(const std::vector<std::uint64_t>& words, std::size_t first) {
    return words[first / 64] >> first % 64 | words[first / 64 + 1] << 1 << (63 - first % 64);
  }
  // Returns a bit for each of 64 tokens, set if the token is suspect or its break bit differs from `breaks`.
  [[nodiscard]] std::uint64_t unusual_from(std::size_t first, std::uint64_t breaks) const {
    return (bits_from(breaks_, first) ^ breaks) | bits_from(suspects_, first);
  }

  std::vector<std::uint64_t> starts_;
  std::vector<std::uint64_t> breaks_;
  std::vector<std::uint64_t> suspects_;
  std::size_t word_ = 0;           // The index in `starts_` where the last search ended.
  std::size_t tokens_before_ = 0;  // The number of tokens that start before that word.
};

}  // namespace casemill::io
