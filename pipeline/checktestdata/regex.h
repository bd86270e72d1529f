#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "pipeline/checktestdata/regex_translator.h"

namespace re2 {
class RE2;
}

namespace casemill::ctd {

// A POSIX extended regular expression over bytes, in which a dot also matches a newline. Calls may overlap.
class Regex {
 public:
  // Gives up on a pattern that is malformed or too large.
  explicit Regex(std::string_view pattern);
  ~Regex();

  // The length of the longest match at the start of `text`.
  // Time: the text that could belong to a match, times the states that are live at once. That is a few for
  //       a pattern that can match in only one way. It neither backtracks nor recurses.
  [[nodiscard]] std::optional<std::size_t> match(std::string_view text) const;

  // The memory that it may come to hold.
  [[nodiscard]] std::size_t most_bytes() const { return most_bytes_; }

 private:
  std::unique_ptr<const re2::RE2> automaton_;  // Null for a ByteRun, which the next two stand for.
  std::array<bool, 256> is_in_run_{};
  Repeats repeats_;
  std::size_t most_bytes_ = sizeof(Regex);
};

}  // namespace casemill::ctd
