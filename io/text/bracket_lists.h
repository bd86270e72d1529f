#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace casemill::io {

struct SyntaxFault {
  std::size_t offset = 0;
  std::string message;
};

struct ListEnd {
  std::uint32_t tokens_before = 0;
  std::uint32_t offset = 0;  // Of its "]".
};

// Reads the punctuation of lists such as "[3, 1, 2]", piece by piece, and blanks it. What remains is
// ordinary tokens at their own offsets.
class BracketLists {
 public:
  // Appends to `list_ends` for each list that closes in `text`.
  // After a fault, only the text before its offset has been dealt with.
  //
  // Requires: `text` does not end inside a number.
  [[nodiscard]] std::optional<SyntaxFault> blank(std::span<char> text, bool is_last,
                                                 std::vector<ListEnd>& list_ends);

 private:
  enum class Due { kOpening, kValueOrClosing, kCommaOrClosing, kValue };

  [[nodiscard]] std::string expectation() const;

  Due due_ = Due::kOpening;
};

}  // namespace casemill::io
