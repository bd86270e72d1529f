#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pipeline/checktestdata/syntax.h"

namespace casemill::ctd {

// A number at the reader's position that has not been consumed yet.
struct NumberToken {
  Numeral numeral;
  std::string_view text;
};

struct ShortInteger {
  std::int64_t value = 0;
  std::size_t length = 0;  // 0 if no integer was found.
};

// A cursor over the data. On unexpected data, a member calls reject and leaves the position at the error.
class Reader {
 public:
  // With `is_loose`, any run of blanks counts as a space, and a line may start or end with blanks.
  Reader(std::string_view data, bool is_loose);

  [[nodiscard]] std::size_t offset() const { return at_ - begin_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  void skip(std::size_t length) { at_ += length; }

  // `separator` is a space or a newline.
  void read_separator(char separator) {
    if (is_loose_ || at_ == end_ || *at_ != separator) return read_other_separator(separator);
    ++at_;
  }
  void read_string(std::string_view text);
  void expect_end() const;

  [[nodiscard]] NumberToken peek_integer() const;
  [[nodiscard]] NumberToken peek_float(Notation notation) const;

  // The fast path of peek_integer, for well-formed integers of up to 18 digits that are not near the end of
  // the data. It reads eight bytes per step, since a loop over digits is mispredicted at every number.
  [[nodiscard]] ShortInteger peek_short_integer() const;

  // Rejects the data with "expected WANTED, found" and the text that comes next.
  [[noreturn]] void fail(std::string_view wanted) const;

 private:
  void read_other_separator(char separator);
  void skip_blanks();

  const char* begin_;
  const char* at_;
  const char* end_;
  bool is_loose_;
};

inline ShortInteger Reader::peek_short_integer() const {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
  constexpr int kWordBytes = 8;
  constexpr int kWords = 3;
  if (end_ - at_ <= kWords * kWordBytes) return {};
  const bool is_negative = *at_ == '-';
  const char* const digits = at_ + (is_negative ? 1 : 0);

  std::uint64_t size = 0;
  int length = 0;
  for (int found = kWordBytes; found == kWordBytes && length <= kInt64Digits; length += found) {
    std::uint64_t word = 0;
    std::memcpy(&word, digits + length, kWordBytes);
    word ^= '0' * kEachByte;
    // Sets the top bit of each byte above 9. A carry corrupts only the bytes after the first of those.
    found = std::countr_zero((word | (word + (0x80 - 10) * kEachByte)) & (0x80 * kEachByte)) / 8;
    // The shift drops the bytes after the digits. It is done in two halves because it can be all 64 bits.
    // Adjacent digits then merge into groups of two, four and eight.
    word = word << (4 * (kWordBytes - found)) << (4 * (kWordBytes - found));
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff'00ff'00ff'00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000'ffff'0000'ffff;
    size = size * kPowersOfTen[found] + (word * (std::uint64_t{10'000} << 32 | 1) >> 32);
  }
  const std::size_t with_sign = digits - at_ + length;
  if (length == 0 || length > kInt64Digits || (*digits == '0' && with_sign > 1)) return {};
  return {static_cast<std::int64_t>(size) * (is_negative ? -1 : 1), with_sign};
}

}  // namespace casemill::ctd
