#pragma once

// The definition of tokens and their values. The vector kernels must agree with this file.

#include <cstdint>
#include <string_view>

#include "io/base/ascii.h"

namespace casemill::io {

inline constexpr std::size_t kLongestInteger = 4096;
inline constexpr std::size_t kLongestWord = std::size_t{16} << 20;
inline constexpr char kCtrlZ = '\x1a';

// Returns the length of the separator at text[at], or 0. A separator is ASCII whitespace, or a no-break space
// in UTF-8 or a Windows code page. Requires: `at` is within `text`, and not inside a UTF-8 sequence.
[[nodiscard]] constexpr std::size_t separator_at(std::string_view text, std::size_t at) {
  if (is_space(text[at]) || text[at] == '\xa0') return 1;
  return text[at] == '\xc2' && at + 1 < text.size() && text[at + 1] == '\xa0' ? 2 : 0;
}

// Returns the offset of the first token at or after `at`, or text.size() if there is none.
[[nodiscard]] std::size_t skip_separators(std::string_view text, std::size_t at);

// Returns the end offset of the token that starts at `at`.
[[nodiscard]] std::size_t skip_token(std::string_view text, std::size_t at);

struct Number {
  enum class Kind { kUnsigned, kNegative, kOverflow, kTooLong, kNotInteger };

  Kind kind = Kind::kNotInteger;
  std::uint64_t magnitude = 0;  // Only for kUnsigned and kNegative.
};

// Parses an optional sign and digits. "+7", "007" and "-0" count as unsigned.
[[nodiscard]] Number parse_number(std::string_view token);

// A token's *form* is a byte of these flags. The form of an unsigned integer is 0.
struct Form {
  static constexpr std::uint8_t kDecimals = 0x1f;     // The number of digits after the point.
  static constexpr std::uint8_t kInvalidWord = 0x20;  // Too long to be a word, or contains a NUL.
  static constexpr std::uint8_t kIrregular = 0x40;    // Not parsed. It may still be a number, such as "+7".
  static constexpr std::uint8_t kNegative = 0x80;
};

struct ClassifiedToken {
  std::uint64_t magnitude = 0;  // The digits without the point, or 0 for an irregular token.
  std::uint8_t form = 0;
};

// A token is regular if it is an integer whose magnitude fits in 64 bits, or a decimal of up to 18 digits. A
// minus sign is allowed, except before zero or a leading zero. This function does not check for NULs.
[[nodiscard]] ClassifiedToken classify_token(std::string_view token);

// Finds tokens by index. Calls in ascending order scan the text only once in total.
class TokenScanner {
 public:
  explicit TokenScanner(std::string_view text) : text_(text) {}

  // Returns an empty view at the end of the text if `index` is past the last token.
  [[nodiscard]] std::string_view token(std::size_t index);
  [[nodiscard]] std::size_t offset(std::size_t index) {
    return index >= kDirect ? index - kDirect : token(index).data() - text_.data();
  }

  // Encodes a byte offset as an index, for an error that is not at a token. Only `offset` accepts it.
  [[nodiscard]] static constexpr std::size_t index_at(std::size_t offset) { return kDirect + offset; }

 private:
  static constexpr std::size_t kDirect = std::size_t{1} << 63;

  std::string_view text_;
  std::size_t scanned_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace casemill::io
