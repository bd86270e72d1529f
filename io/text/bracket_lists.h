#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace casemill::io {

struct BracketError {
  std::size_t offset = 0;
  std::string message;
};

struct ListEnd {
  std::uint32_t tokens_before = 0;
  std::uint32_t offset = 0;  // The offset of the list's "]".
};

// Checks the syntax of lists such as "[3, 1, 2]", one chunk at a time, and replaces their punctuation with
// spaces. That leaves ordinary tokens at their original offsets.
class BracketLists {
 public:
  // Appends to `list_ends` for each list that closes in `text`. Stops at the first syntax error.
  //
  // Requires: `text` does not end inside a number.
  [[nodiscard]] std::optional<BracketError> blank(std::span<char> text, bool is_last,
                                                  std::vector<ListEnd>& list_ends);

 private:
  enum class Expected { kOpening, kValueOrClosing, kCommaOrClosing, kValue };

  [[nodiscard]] std::string expectation() const;

  Expected expected_ = Expected::kOpening;
};

}  // namespace casemill::io
