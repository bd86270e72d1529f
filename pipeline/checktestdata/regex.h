#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace re2 {
class RE2;
}

namespace casemill::ctd {

struct Repeats {
  static constexpr std::uint64_t kUnbounded = UINT64_MAX;

  std::uint64_t least = 1;
  std::uint64_t most = 1;
};

// A POSIX extended regular expression over bytes, in which a dot also matches a newline. Thread-safe.
class Regex {
 public:
  // Calls fail_script if the pattern is malformed or too large.
  explicit Regex(std::string_view pattern);
  ~Regex();

  // Returns the length of the longest match at the start of `text`. It neither backtracks nor recurses.
  // Time: the bytes examined times the number of active states, which is small for an unambiguous pattern.
  [[nodiscard]] std::optional<std::size_t> match(std::string_view text) const;

  // An upper bound on the memory that the regex may use.
  [[nodiscard]] std::size_t max_bytes() const { return max_bytes_; }

 private:
  std::unique_ptr<const re2::RE2> automaton_;  // Null for one repeated set of bytes.
  std::array<bool, 256> is_in_run_{};
  Repeats repeats_;
  std::size_t max_bytes_ = sizeof(Regex);
};

}  // namespace casemill::ctd
