// The vector tokenizer, included once for each instruction set.
//
// Text is taken in blocks that start at a separator, and every byte of a block is checked. A block of one-
// and two-digit numbers is converted where it lies. From any other, a window of fixed width that ends where
// each token ends is copied out, so that the digits are already aligned. The windows are then converted
// side by side, after blanking what lies before each token. The narrowest window that fitted the previous
// block is tried first.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "io/token_scanner.h"
#include "io/tokenizer.h"

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint8_t> kU8;
constexpr hn::ScalableTag<std::int8_t> kI8;
constexpr hn::ScalableTag<std::uint16_t> kU16;
constexpr hn::ScalableTag<std::int16_t> kI16;
constexpr hn::ScalableTag<std::uint32_t> kU32;
constexpr hn::ScalableTag<std::int32_t> kI32;
constexpr hn::ScalableTag<std::uint64_t> kU64;
using Bytes = hn::Vec<decltype(kU8)>;
using Lanes = hn::Vec<decltype(kU64)>;
using Words = hn::Vec<decltype(kU32)>;

constexpr std::size_t kVectorBytes = hn::MaxLanes(kU8);
constexpr std::size_t kGroup = kVectorBytes / 4;  // Tokens converted in one step.
constexpr std::size_t kLine = 64;                 // Bytes classified in one step.
constexpr std::uint32_t kEightDigits = 100'000'000;

// ---- Classifying bytes

HWY_INLINE Bytes load_bytes(const char* at) {
  return hn::LoadU(kU8, reinterpret_cast<const std::uint8_t*>(at));
}

HWY_INLINE auto digits_in(Bytes bytes) {
  return hn::RebindMask(
      kU8, hn::Gt(hn::BitCast(kI8, hn::Add(bytes, hn::Set(kU8, 0x7f - '9'))), hn::Set(kI8, 0x7f - 10)));
}

// Nonzero in the lanes that hold neither a digit nor ASCII white space.
HWY_INLINE Bytes strangers_in(Bytes bytes) {
  alignas(16) static constexpr std::uint8_t kSpaceByNibble[16] = {' ', 0, 0,    0,    0,    0,    0,
                                                                  0,   0, '\t', '\n', '\v', '\f', '\r'};
  // An index with its top bit set yields 0, which cannot equal that byte.
  const Bytes index = HWY_ARCH_X86 ? bytes : hn::And(bytes, hn::Set(kU8, 15));
  const Bytes space = hn::TableLookupBytesOr0(hn::LoadDup128(kU8, kSpaceByNibble), index);
  return hn::AndNot(hn::VecFromMask(kU8, digits_in(bytes)), hn::Xor(bytes, space));
}

// A bit for each digit among kLine bytes.
HWY_INLINE std::uint64_t classify_line(const char* line, Bytes& strangers) {
  std::uint64_t digits = 0;
  for (std::size_t part = 0; part < kLine; part += kVectorBytes) {
    const Bytes bytes = load_bytes(line + part);
    strangers = hn::Or(strangers, strangers_in(bytes));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kU8, digits_in(bytes), reinterpret_cast<std::uint8_t*>(&bits));
    digits |= bits << part;
  }
  // Hardware prefetching stops at page ends and while a block is being converted.
  __builtin_prefetch(line + kKernelBlock);
  return digits;
}

HWY_INLINE bool is_zero(Bytes bytes) { return hn::AllTrue(kU8, hn::Eq(bytes, hn::Zero(kU8))); }

// ---- One or two digits

// For each 8-bit mask of token ends, a byte shuffle that widens the bytes at those places to 32 bits. Ends
// are never adjacent, so there are at most four.
alignas(16) constexpr auto kWidenings = [] {
  std::array<std::array<std::uint32_t, 4>, 256> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    unsigned rest = mask;
    for (std::uint32_t& lane : table[mask]) {
      lane = 0x8080'8000 | (std::countr_zero(rest) & 7);
      rest &= rest - 1;
    }
  }
  return table;
}();

// Converts a block in which no token is longer, or returns false at the first sign of one.
HWY_INLINE bool convert_two_digits(const char* text, std::size_t size, KernelCursor<std::uint32_t>& cursor) {
  constexpr hn::Full128<std::uint8_t> kBlock;

  const char* const block = text + cursor.at;
  alignas(32) std::uint8_t values[kKernelBlock + 8];  // At each place, the token that would end there.
  std::uint64_t ends[kKernelBlock / kLine];
  Bytes strangers = hn::Zero(kU8);
  std::uint64_t before = 0;
  for (std::size_t line = 0; line < size; line += kLine) {
    const std::uint64_t digits = classify_line(block + line, strangers);
    const std::uint64_t shifted = digits << 1 | before >> 63;
    if ((digits & shifted & (digits << 2 | before >> 62)) != 0) return false;
    ends[line / kLine] = shifted & ~digits;
    before = digits;
    for (std::size_t part = line; part < line + kLine; part += kVectorBytes) {
      const Bytes units = hn::SaturatedSub(load_bytes(block + part - 1), hn::Set(kU8, '0'));
      const Bytes tens = hn::SaturatedSub(load_bytes(block + part - 2), hn::Set(kU8, '0'));
      const Bytes scaled = hn::BitCast(kU8, hn::Mul(hn::BitCast(kU16, tens), hn::Set(kU16, 10)));
      hn::Store(hn::Add(units, scaled), kU8, values + part);
    }
  }
  if (!is_zero(strangers)) return false;

  const auto* const masks = reinterpret_cast<const std::uint8_t*>(ends);
  std::uint32_t* out = cursor.out;
#pragma GCC unroll 8
  for (std::size_t eighth = 0; eighth < size / 8; ++eighth) {
    const unsigned mask = masks[eighth];
    const auto widening = hn::Load(kBlock, reinterpret_cast<const std::uint8_t*>(kWidenings[mask].data()));
    const auto eight = hn::Load(hn::Full64<std::uint8_t>(), values + 8 * eighth);
    hn::StoreU(hn::TableLookupBytesOr0(eight, widening), kBlock, reinterpret_cast<std::uint8_t*>(out));
    out += hwy::PopCount(mask);
  }
  // The next block starts at the last separator, since digits at the very end may go on.
  cursor = {cursor.at + size - std::countl_one(before) - 1, out};
  return true;
}

// ---- Copying windows out

struct Windows {
  alignas(32) char bytes[(kKernelBlock / 2 + kKernelSlack) * kKernelLookBehind];
  std::size_t count;
  std::size_t crowding;  // Above 0 where there were more ends than the quick way allows for.
};

// At most 64. Here GCC 12 adds a branch to std::countr_zero, and a needless XOR to the intrinsic.
HWY_INLINE std::size_t lowest_bit(std::uint64_t bits) {
#if HWY_TARGET == HWY_AVX2
  std::uint64_t place = 0;
  asm("tzcnt %1, %0" : "=r"(place) : "r"(bits) : "cc");
  return place;
#else
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | std::uint64_t{1} << 63);
#endif
}

// A line always fills kSlots windows, since a loop that stopped at its last end would be mispredicted.
// False if the block holds a stranger.
template <std::size_t kWidth, std::size_t kSlots>
HWY_NOINLINE bool copy_windows(const char* block, std::size_t size, Windows& windows) {
  Bytes strangers = hn::Zero(kU8);
  char* out = windows.bytes;
  std::uint64_t carry = 0;
  windows.crowding = 0;
  for (const char* line = block; line < block + size; line += kLine) {
    const std::uint64_t digits = classify_line(line, strangers);
    std::uint64_t ends = (2 * digits + carry) & ~digits;
    carry = digits >> 63;
    const std::size_t count = hwy::PopCount(ends);
    const auto copy = [&](std::size_t slot) HWY_ATTR {
      std::memcpy(out + slot * kWidth, line + lowest_bit(ends) - kWidth, kWidth);
      ends &= ends - 1;
    };
#pragma GCC unroll 32
    for (std::size_t slot = 0; slot < kSlots; ++slot) copy(slot);
    if (HWY_UNLIKELY(count > kSlots)) {
      for (std::size_t slot = kSlots; slot < count; ++slot) copy(slot);
      ++windows.crowding;
    }
    out += count * kWidth;
  }
  windows.count = (out - windows.bytes) / kWidth;
  std::memset(out, ' ', kGroup * kWidth);  // So that the last group is whole.
  return is_zero(strangers);
}

template <std::size_t kWidth>
HWY_INLINE bool copy_windows(const char* block, std::size_t size, std::size_t slots, Windows& windows) {
  if (slots <= 4) return copy_windows<kWidth, 4>(block, size, windows);
  if (slots <= 7) return copy_windows<kWidth, 7>(block, size, windows);
  if (slots <= 9) return copy_windows<kWidth, 9>(block, size, windows);
  if (slots <= 12) return copy_windows<kWidth, 12>(block, size, windows);
  if (slots <= 14) return copy_windows<kWidth, 14>(block, size, windows);
  return copy_windows<kWidth, 20>(block, size, windows);
}

// For each 8-bit mask of token ends, a shuffle of the sixteen bytes around them into reversed windows of
// eight bytes.
alignas(32) constexpr auto kWindowShuffles = [] {
  std::array<std::array<std::uint8_t, 32>, 256> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    unsigned rest = mask;
    for (std::size_t window = 0; window < 4; ++window, rest &= rest - 1) {
      for (std::size_t byte = 0; byte < 8; ++byte) {
        table[mask][8 * window + byte] = static_cast<std::uint8_t>(7 + (std::countr_zero(rest) & 7) - byte);
      }
    }
  }
  return table;
}();

// Windows of eight bytes, already reversed. Short tokens are too many to be found one by one, so each eight
// bytes of text take one shuffle, which yields kEnds windows. If a block needs more, `crowding` says so.
template <std::size_t kEnds>
HWY_NOINLINE bool shuffle_windows(const char* block, std::size_t size, Windows& windows) {
  constexpr hn::CappedTag<std::uint8_t, 8 * kEnds> kPart;
  static constexpr auto kAdvances = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask)
      table[mask] = static_cast<std::uint8_t>(8 * std::min<std::size_t>(std::popcount(mask), kEnds));
    return table;
  }();
  Bytes strangers = hn::Zero(kU8);
  auto* out = reinterpret_cast<std::uint8_t*>(windows.bytes);
  std::uint64_t carry = 0;
  std::size_t count = 0;
  for (const char* line = block; line < block + size; line += kLine) {
    const std::uint64_t digits = classify_line(line, strangers);
    std::uint64_t ends = (2 * digits + carry) & ~digits;
    carry = digits >> 63;
    count += hwy::PopCount(ends);
#pragma GCC unroll 8
    for (std::size_t eighth = 0; eighth < kLine; eighth += 8, ends >>= 8) {
      const auto text = hn::LoadDup128(kPart, reinterpret_cast<const std::uint8_t*>(line + eighth - 8));
      for (std::size_t part = 0; part < 8 * kEnds; part += hn::MaxLanes(kPart)) {
        hn::StoreU(hn::TableLookupBytes(text, hn::Load(kPart, &kWindowShuffles[ends & 0xff][part])), kPart,
                   out + part);
      }
      out += kAdvances[ends & 0xff];
    }
  }
  windows.count = count;
  windows.crowding = count - (reinterpret_cast<char*>(out) - windows.bytes) / 8;
  std::memset(out, ' ', kGroup * 8);
  return is_zero(strangers);
}

// ---- Converting windows

template <class Lane, class Function>
constexpr auto tabulate(Function function) {
  std::array<Lane, kVectorBytes / sizeof(Lane)> table{};
  for (std::size_t lane = 0; lane < table.size(); ++lane) table[lane] = static_cast<Lane>(function(lane));
  return table;
}

// Reverses each sixteen bytes, which puts a token's last digit first.
HWY_INLINE auto reversed(Bytes bytes) {
  static constexpr auto kOrder = tabulate<std::uint8_t>([](std::size_t byte) { return 15 - byte % 16; });
  return hn::BitCast(kU64, hn::TableLookupBytes(bytes, hn::LoadU(kU8, kOrder.data())));
}

// The part of a reversed window that one lane holds, with the bytes from the first separator on blanked.
template <class Tag>
struct Digits {
  // `reach` is all ones in the lanes whose token comes this far, and 0 in the others. Adding 1 to the mask
  // of digits clears exactly those that precede the first separator.
  HWY_INLINE Digits(hn::Vec<Tag> text, hn::Vec<Tag> reach) {
    const auto mask =
        hn::BitCast(Tag(), hn::VecFromMask(kI8, hn::Gt(hn::BitCast(kI8, text), hn::Set(kI8, '0' - 1))));
    kept = hn::AndNot(hn::Sub(mask, reach), mask);
    values = hn::And(hn::BitCast(kU8, kept), hn::Sub(hn::BitCast(kU8, text), hn::Set(kU8, '0')));
  }

  // The next part's reach.
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> onward() const {
    return hn::VecFromMask(Tag(), hn::Eq(kept, hn::Not(hn::Zero(Tag()))));
  }

  hn::Vec<Tag> kept;  // Has its top bit set in the lanes whose token may go on.
  Bytes values;
};

using EightDigits = Digits<hn::ScalableTag<std::uint64_t>>;
using FourDigits = Digits<hn::ScalableTag<std::uint32_t>>;

HWY_INLINE Lanes everywhere() { return hn::Set(kU64, UINT64_MAX); }

template <class Vector>
HWY_INLINE bool all_finished(Vector kept) {
  return is_zero(hn::BitCast(kU8, hn::ShiftRight<8 * sizeof(hn::TFromV<Vector>) - 1>(kept)));
}

HWY_INLINE auto add_weighted_pairs(hn::Vec<decltype(kI16)> numbers, std::uint32_t weight) {
  auto odd = hn::Zero(kI32);
  const auto weights = hn::BitCast(kI16, hn::Set(kU32, weight << 16 | 1));
  const auto even = hn::ReorderWidenMulAccumulate(kI32, numbers, weights, hn::Zero(kI32), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

// Joins reversed digits into numbers of four digits each.
HWY_INLINE auto join_fours(Bytes digits) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0.3 has no operation for pmaddubsw, which does in one step what takes it three.
  return add_weighted_pairs({_mm256_maddubs_epi16(digits.raw, _mm256_set1_epi16(10 << 8 | 1))}, 100);
#else
  const auto pairs = hn::BitCast(kU16, digits);
  const auto joined = hn::Sub(pairs, hn::Mul(hn::ShiftRight<8>(pairs), hn::Set(kU16, 256 - 10)));
  return add_weighted_pairs(hn::BitCast(kI16, joined), 100);
#endif
}

// Each 128-bit block of the result holds two numbers of eight digits from `first`, then two from `second`.
HWY_INLINE Words join_eights(Bytes first, Bytes second) {
  return hn::BitCast(
      kU32, add_weighted_pairs(hn::ReorderDemote2To(kI16, join_fours(first), join_fours(second)), 10'000));
}

// x86 shuffles and packs work within 128-bit blocks, which leaves a group's tokens out of order.
template <std::size_t kWidth>
HWY_INLINE Words in_order(Words numbers) {
  if constexpr (kGroup == 8) {
    static constexpr auto kLanes =
        kWidth == 8 ? std::array{0, 1, 4, 5, 2, 3, 6, 7} : std::array{0, 4, 1, 5, 2, 6, 3, 7};
    return hn::TableLookupLanes(numbers, hn::SetTableIndices(kU32, kLanes.data()));
  } else {
    return numbers;
  }
}

// One group of 32-byte windows as numbers of eight digits, lowest first and out of order.
HWY_INLINE std::array<Words, 4> split_into_eights(const char* group, Lanes& kept) {
  // Sixteen bytes from each of as many windows as a vector has blocks.
  const auto load = [&](std::size_t vector, std::size_t from_end) HWY_ATTR {
    const char* const first = group + 2 * vector * kVectorBytes + 16 - from_end;
    if constexpr (kVectorBytes == 16) {
      return reversed(load_bytes(first));
    } else {
      return reversed(hn::ConcatLowerLower(kU8, load_bytes(first + 32), load_bytes(first)));
    }
  };
  std::array<std::array<Bytes, 2>, 4> digits;
  for (std::size_t half = 0; half < 2; ++half) {
    Lanes reach = everywhere();
    for (std::size_t from_end = 0; from_end < 32; from_end += 16) {
      const Lanes first = load(2 * half, from_end);
      const Lanes second = load(2 * half + 1, from_end);
      const EightDigits low(hn::InterleaveLower(kU64, first, second), reach);
      const EightDigits high(hn::InterleaveUpper(kU64, first, second), low.onward());
      digits[from_end / 8][half] = low.values;
      digits[from_end / 8 + 1][half] = high.values;
      reach = high.onward();
    }
    kept = hn::Or(kept, reach);
  }
  std::array<Words, 4> eights;
  for (std::size_t part = 0; part < eights.size(); ++part)
    eights[part] = join_eights(digits[part][0], digits[part][1]);
  return eights;
}

// Each converter returns whether every token ended within its window and fitted `out`. The wider ones also
// say whether a narrower window would have done.
struct Fit {
  bool fits = false;
  bool has_room = false;
};

// Up to seven digits.
HWY_NOINLINE Fit convert_8(const Windows& windows, std::uint32_t* out) {
  Lanes kept = hn::Zero(kU64);
  for (std::size_t i = 0, count = windows.count; i < count; i += kGroup) {
    const char* const group = windows.bytes + 8 * i;
    const EightDigits first(hn::BitCast(kU64, load_bytes(group)), everywhere());
    const EightDigits second(hn::BitCast(kU64, load_bytes(group + kVectorBytes)), everywhere());
    kept = hn::Or(kept, hn::Or(first.kept, second.kept));
    hn::StoreU(in_order<8>(join_eights(first.values, second.values)), kU32, out + i);
  }
  return {all_finished(kept)};
}

// Up to eleven digits, which is more than 32 bits hold.
HWY_NOINLINE Fit convert_16(const Windows& windows, std::uint32_t* out) {
  Words kept = hn::Zero(kU32);
  Words highest = hn::Zero(kU32);
  for (std::size_t i = 0, count = windows.count; i < count; i += kGroup) {
    std::array<Lanes, 4> text;
    for (std::size_t part = 0; part < text.size(); ++part)
      text[part] = reversed(load_bytes(windows.bytes + 16 * i + part * kVectorBytes));
    const EightDigits first(hn::InterleaveLower(kU64, text[0], text[1]), everywhere());
    const EightDigits second(hn::InterleaveLower(kU64, text[2], text[3]), everywhere());

    // The next four digits of all the group's tokens fit one vector.
    const auto upper_words = [&](std::size_t part) HWY_ATTR {
      return hn::BitCast(
          kU64, hn::InterleaveUpper(kU32, hn::BitCast(kU32, text[part]), hn::BitCast(kU32, text[part + 1])));
    };
    const auto reach =
        hn::ReorderDemote2To(kI16, hn::BitCast(kI32, first.onward()), hn::BitCast(kI32, second.onward()));
    const FourDigits top(hn::BitCast(kU32, hn::InterleaveLower(kU64, upper_words(0), upper_words(2))),
                         hn::BitCast(kU32, reach));
    const Words high = hn::BitCast(kU32, join_fours(top.values));
    kept = hn::Or(kept, top.kept);
    highest = hn::Max(highest, high);
    const Words numbers =
        hn::Add(hn::Mul(high, hn::Set(kU32, kEightDigits)), join_eights(first.values, second.values));
    hn::StoreU(in_order<16>(numbers), kU32, out + i);
  }
  const std::uint32_t top = hn::GetLane(hn::MaxOfLanes(kU32, highest));
  return {all_finished(kept) && top < UINT32_MAX / kEightDigits,
          top == 0 && std::all_of(out, out + windows.count,
                                  [](std::uint32_t value) { return value < kEightDigits / 10; })};
}

// Up to 31 digits, with leading zeros.
template <class T>
HWY_NOINLINE Fit convert_32(const Windows& windows, T* out) {
  Lanes kept = hn::Zero(kU64);
  bool overflow = false;
  std::uint64_t all_bits = 0;
  for (std::size_t i = 0, count = windows.count; i < count; i += kGroup) {
    const auto eights = split_into_eights(windows.bytes + 32 * i, kept);
    alignas(32) std::uint32_t parts[3][kGroup];
    for (std::size_t part = 0; part < 3; ++part) hn::Store(in_order<32>(eights[part]), kU32, parts[part]);
    overflow |= !is_zero(hn::BitCast(kU8, eights[3]));
    for (std::size_t lane = 0; lane < kGroup; ++lane) {
      std::uint64_t top = 0;
      overflow |= __builtin_mul_overflow(parts[2][lane], std::uint64_t{kEightDigits} * kEightDigits, &top);
      overflow |= __builtin_add_overflow(top, std::uint64_t{parts[1][lane]} * kEightDigits + parts[0][lane],
                                         &out[i + lane]);
      all_bits |= out[i + lane];
    }
  }
  return {all_finished(kept) && !overflow, all_bits <= INT32_MAX};
}

// ---- The kernel

// Converts blocks through windows, and learns from each what to try for the next.
template <class T>
class WindowConverter {
 public:
  HWY_INLINE bool convert(const char* text, std::size_t size, KernelCursor<T>& cursor) {
    const char* const block = text + cursor.at;
    Fit fit = attempt(block, size, cursor.out);
    while (!fit.fits && width_ < kKernelLookBehind) {
      width_ *= 2;
      fit = attempt(block, size, cursor.out);
    }
    if (!fit.fits) return false;

    // The next block starts at the last separator, since digits at the very end may go on.
    std::size_t used = size - 1;
    while (used > 0 && is_digit(block[used])) --used;
    cursor = {cursor.at + used, cursor.out + windows_.count};
    if (fit.has_room && width_ > kNarrowest) width_ /= 2;
    if (windows_.crowding > size / kLine / 8) ++spare_slots_;
    slots_ = (windows_.count * kLine + size / 4) / size + 1 + spare_slots_;
    return used > 0;
  }

 private:
  static constexpr std::size_t kNarrowest = sizeof(T) == 4 ? 8 : 32;

  HWY_INLINE Fit attempt(const char* block, std::size_t size, T* out) {
    if constexpr (sizeof(T) == 4) {
      if (width_ == 8) return attempt_8(block, size, out);
      if (width_ == 16)
        return copy_windows<16>(block, size, slots_, windows_) ? convert_16(windows_, out) : Fit{};
    }
    return copy_windows<32>(block, size, slots_, windows_) ? convert_32(windows_, out) : Fit{};
  }

  HWY_INLINE Fit attempt_8(const char* block, std::size_t size, std::uint32_t* out) {
    // One crowded block is chance, but where they keep coming the cheaper try is wasted.
    if (dense_blocks_ < 4) {
      if (!shuffle_windows<2>(block, size, windows_)) return {};
      dense_blocks_ = windows_.crowding > 0 ? dense_blocks_ + 1 : 0;
    }
    if (dense_blocks_ > 0 && !shuffle_windows<4>(block, size, windows_)) return {};
    return convert_8(windows_, out);
  }

  Windows windows_;
  std::size_t dense_blocks_ = 0;
  std::size_t width_ = std::max<std::size_t>(kNarrowest, 16);
  std::size_t slots_ = 7;
  std::size_t spare_slots_ = 0;
};

// A KernelFunction.
template <class T>
KernelCursor<T> convert(std::string_view text, KernelCursor<T> cursor) {
  if (cursor.at < kKernelLookBehind) return cursor;
  WindowConverter<T> converter;
  while (text.size() - cursor.at >= kLine) {
    const std::size_t size = std::min(kKernelBlock, (text.size() - cursor.at) / kLine * kLine);
    if constexpr (sizeof(T) == 4) {
      if (convert_two_digits(text.data(), size, cursor)) continue;
    }
    if (!converter.convert(text.data(), size, cursor)) break;
  }
  return cursor;
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
