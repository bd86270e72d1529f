#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pipeline/checktestdata/syntax.h"

namespace casemill::ctd {

// A number at the reader's position, which it has not passed yet.
struct Spelling {
  Numeral numeral;
  std::string_view text;
};

struct ShortInteger {
  std::int64_t value = 0;
  std::size_t length = 0;  // 0 if there is none.
};

// The data, and how far it has been read. A member that does not find what it is asked for rejects the data,
// and leaves the position at the fault.
class Reader {
 public:
  // With `is_loose`, any run of blanks is a space, and blanks may start and end a line.
  Reader(std::string_view data, bool is_loose);

  [[nodiscard]] std::size_t offset() const { return at_ - begin_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  void skip(std::size_t length) { at_ += length; }

  // A space or a newline.
  void read_separator(char separator) {
    if (is_loose_ || at_ == end_ || *at_ != separator) return read_other_separator(separator);
    ++at_;
  }
  void read_string(std::string_view text);
  void expect_end() const;

  [[nodiscard]] Spelling peek_integer() const;
  [[nodiscard]] Spelling peek_float(Notation notation) const;

  // A shortcut for peek_integer, which finds only a well-formed integer of up to 18 digits, and none near the
  // end of the data. It takes eight bytes a step, since a loop over digits is mispredicted at every number.
  [[nodiscard]] ShortInteger peek_short_integer() const;

  // "expected WANTED, found" what comes next.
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
  for (int found = kWordBytes; found == kWordBytes && length <= kMachineDigits; length += found) {
    std::uint64_t word = 0;
    std::memcpy(&word, digits + length, kWordBytes);
    word ^= '0' * kEachByte;
    // A byte above 9 gets its top bit set. A carry spoils only bytes after the first such.
    found = std::countr_zero((word | (word + (0x80 - 10) * kEachByte)) & (0x80 * kEachByte)) / 8;
    // The shift drops what follows the digits, in two halves since it can be by all 64 bits. Then
    // neighbours merge into pairs, fours and eights.
    word = word << (4 * (kWordBytes - found)) << (4 * (kWordBytes - found));
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff'00ff'00ff'00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000'ffff'0000'ffff;
    size = size * kPowersOfTen[found] + (word * (std::uint64_t{10'000} << 32 | 1) >> 32);
  }
  const std::size_t with_sign = digits - at_ + length;
  if (length == 0 || length > kMachineDigits || (*digits == '0' && with_sign > 1)) return {};
  return {static_cast<std::int64_t>(size) * (is_negative ? -1 : 1), with_sign};
}

}  // namespace casemill::ctd
