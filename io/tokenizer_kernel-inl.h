// The vector tokenizer, included once for each instruction set.
//
// Text is taken in blocks that start at a separator. A block of one- and two-digit numbers is converted
// where it lies. Any other is read twice: once to check every byte and list where tokens end, and once to
// convert, by the narrowest method that its widest token allows. A converter loads the bytes that end
// where the token ends, so its digits are already aligned, and blanks what precedes the previous end.
// Separators in between need no blanking: subtracting '0' with saturation makes them zeros.

#include <array>
#include <bit>
#include <cstring>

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

// For each 8-bit mask of token ends, its bits' places. Ends are never adjacent, so there are at most four.
template <class Place>
constexpr auto tabulate_places(Place filler) {
  std::array<std::array<Place, 4>, 256> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    unsigned rest = mask;
    for (Place& place : table[mask]) {
      place = static_cast<Place>(filler | (std::countr_zero(rest) & 7));
      rest &= rest - 1;
    }
  }
  return table;
}

// ---- One or two digits

// Converts a block in which no token is longer, or returns false at the first sign of one.
HWY_INLINE bool convert_two_digits(const char* text, std::size_t size, KernelCursor<std::uint32_t>& cursor) {
  // As byte shuffles, these widen the chosen bytes to 32 bits.
  alignas(16) static constexpr auto kWidenings = tabulate_places<std::uint32_t>(0x8080'8000);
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

// ---- Finding token ends

// ends[i + 1] is the offset just past token i, and ends[0] is 0.
struct TokenEnds {
  alignas(32) std::uint16_t ends[kKernelBlock / 2 + kKernelSlack];
  std::size_t count;
};

HWY_INLINE void list_dense_ends(std::uint64_t ends, std::size_t line, std::uint16_t* out) {
  alignas(8) static constexpr auto kPlaces = tabulate_places<std::uint16_t>(0);
  constexpr std::uint64_t kEachPlace = 0x0001'0001'0001'0001;
  std::uint64_t base = line * kEachPlace;
#pragma GCC unroll 8
  for (int eighth = 0; eighth < 8; ++eighth, ends >>= 8, base += 8 * kEachPlace) {
    const std::uint64_t places = std::bit_cast<std::uint64_t>(kPlaces[ends & 0xff]) + base;
    std::memcpy(out, &places, sizeof places);
    out += hwy::PopCount(ends & 0xff);
  }
}

// Always writes kEnds places, since a loop that stopped at the last end would be mispredicted.
template <int kEnds>
HWY_INLINE void list_sparse_ends(std::uint64_t ends, std::size_t line, std::uint16_t* out) {
#pragma GCC unroll 16
  for (int i = 0; i < kEnds; ++i, ends &= ends - 1) {
    auto place = static_cast<std::uint16_t>(line + std::countr_zero(ends));
    asm("" : "+r"(place));  // Keeps the stores scalar: gathering them into a vector is slower.
    out[i] = place;
  }
}

// Lines with up to kSparse ends take the cheaper way. False if the block holds a stranger.
template <int kSparse>
HWY_INLINE bool find_ends(const char* block, std::size_t size, TokenEnds& found) {
  Bytes strangers = hn::Zero(kU8);
  std::uint16_t* out = found.ends + 1;
  std::uint64_t before = 0;
  for (std::size_t line = 0; line < size; line += kLine) {
    const std::uint64_t digits = classify_line(block + line, strangers);
    const std::uint64_t ends = (digits << 1 | before >> 63) & ~digits;
    const std::size_t count = hwy::PopCount(ends);
    if (kSparse > 0 && HWY_LIKELY(count <= kSparse)) {
      list_sparse_ends<kSparse>(ends, line, out);
    } else {
      list_dense_ends(ends, line, out);
    }
    out += count;
    before = digits;
  }
  found.ends[0] = 0;
  found.count = out - found.ends - 1;
  // Tokens of no width follow the last one, so that whole groups can be converted.
  for (std::size_t pad = 0; pad < 32; pad += kVectorBytes / 2)
    hn::StoreU(hn::Set(kU16, out[-1]), kU16, out + pad);
  return is_zero(strangers);
}

// The most bytes from one token's end to the next one's.
HWY_INLINE std::size_t widest_stride(const TokenEnds& found) {
  auto widest = hn::Zero(kI16);
  for (std::size_t i = 0; i < found.count; i += kVectorBytes / 2) {
    const auto strides = hn::Sub(hn::LoadU(kU16, found.ends + i + 1), hn::Load(kU16, found.ends + i));
    widest = hn::Max(widest, hn::BitCast(kI16, strides));
  }
  return hn::GetLane(hn::MaxOfLanes(kI16, widest));
}

// ---- Converting
//
// x86 shuffles and packs work within 128-bit blocks. So the first block of every vector serves tokens 0 to
// 3 of a group, and the second, if there is one, tokens 4 to 7.

// Joins digits into numbers of four digits each.
HWY_INLINE auto join_fours(Bytes digits) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0.3 has no operation for pmaddubsw, which saves a step.
  const decltype(hn::Zero(kI16)) pairs{_mm256_maddubs_epi16(digits.raw, _mm256_set1_epi16(0x010a))};
#else
  const auto pairs =
      hn::BitCast(kI16, hn::ShiftRight<8>(hn::Mul(hn::BitCast(kU16, digits), hn::Set(kU16, 10 * 256 + 1))));
#endif
  auto odd = hn::Zero(kI32);
  const auto weights = hn::BitCast(kI16, hn::Set(kU32, 1 << 16 | 100));
  const auto even = hn::ReorderWidenMulAccumulate(kI32, pairs, weights, hn::Zero(kI32), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

// Each block of the result holds two numbers of eight digits from `first`, then two from `second`.
HWY_INLINE Words join_eights(Bytes first, Bytes second) {
  const auto fours = hn::ReorderDemote2To(kI16, join_fours(first), join_fours(second));
  auto odd = hn::Zero(kI32);
  const auto weights = hn::BitCast(kI16, hn::Set(kU32, 1 << 16 | 10'000));
  const auto even = hn::ReorderWidenMulAccumulate(kI32, fours, weights, hn::Zero(kI32), odd);
  return hn::BitCast(kU32, hn::RearrangeToOddPlusEven(even, odd));
}

// One group of tokens, read through windows of kWidth bytes that end `skip` digits before each token does.
template <int kWidth>
class Windows {
 public:
  HWY_INLINE Windows(const char* block, const std::uint16_t* ends, int skip)
      : base_(block - skip - kWidth),
        ends_(ends + 1),
        strides_(hn::BitCast(kU8, hn::Sub(hn::LoadDup128(kU16, ends + 1), hn::LoadDup128(kU16, ends)))),
        skip_(skip) {}

  // The digits of token kFirst and, where two fit in a block, of the next.
  template <int kFirst>
  [[nodiscard]] HWY_INLINE Bytes digits() const {
    static constexpr auto kOwners =
        tabulate([](int byte) { return 2 * (kFirst + byte / 16 * 4 + byte % 16 / kWidth); });
    static constexpr auto kDistances = tabulate([](int byte) { return kWidth - 1 - byte % kWidth; });
    const auto strides = hn::BitCast(kI8, hn::TableLookupBytes(strides_, hn::LoadU(kU8, kOwners.data())));
    const auto distances = hn::Add(hn::BitCast(kI8, hn::LoadU(kU8, kDistances.data())),
                                   hn::Set(kI8, static_cast<std::int8_t>(skip_)));
    Bytes text = load(kFirst);
    if constexpr (kGroup > 4) text = hn::ConcatUpperLower(kU8, load(kFirst + 4), text);
    return hn::IfThenElseZero(hn::RebindMask(kU8, hn::Gt(strides, distances)),
                              hn::SaturatedSub(text, hn::Set(kU8, '0')));
  }

 private:
  template <class Function>
  static constexpr std::array<std::uint8_t, kVectorBytes> tabulate(Function function) {
    std::array<std::uint8_t, kVectorBytes> table{};
    for (int byte = 0; byte < static_cast<int>(kVectorBytes); ++byte)
      table[byte] = static_cast<std::uint8_t>(function(byte));
    return table;
  }

  // Broadcasts and blends: unlike inserts and gathers, they leave the shuffle units free.
  [[nodiscard]] HWY_INLINE Bytes load(int token) const {
    if constexpr (kWidth == 16) {
      return hn::LoadDup128(kU8, reinterpret_cast<const std::uint8_t*>(base_ + ends_[token]));
    } else {
      std::uint64_t first = 0;
      std::uint64_t second = 0;
      std::memcpy(&first, base_ + ends_[token], sizeof first);
      std::memcpy(&second, base_ + ends_[token + 1], sizeof second);
      return hn::BitCast(kU8, hn::OddEven(hn::Set(kU64, second), hn::Set(kU64, first)));
    }
  }

  const char* base_;
  const std::uint16_t* ends_;
  Bytes strides_;
  int skip_;
};

HWY_INLINE Words eight_digits(const char* block, const std::uint16_t* ends, int skip) {
  const Windows<8> windows(block, ends, skip);
  return join_eights(windows.digits<0>(), windows.digits<2>());
}

struct SixteenDigits {
  Words high;
  Words low;
};

HWY_INLINE SixteenDigits sixteen_digits(const char* block, const std::uint16_t* ends) {
  const Windows<16> windows(block, ends, 0);
  const Words even = join_eights(windows.digits<0>(), windows.digits<2>());
  const Words odd = join_eights(windows.digits<1>(), windows.digits<3>());
  return {hn::OddEven(hn::BitCast(kU32, hn::ShiftLeft<32>(hn::BitCast(kU64, odd))), even),
          hn::OddEven(odd, hn::BitCast(kU32, hn::ShiftRight<32>(hn::BitCast(kU64, even))))};
}

// False if a value may not fit 32 bits.
HWY_INLINE bool convert_sixteen_digits(const char* block, const TokenEnds& found, std::uint32_t* out) {
  Words highest = hn::Zero(kU32);
  for (std::size_t i = 0, count = found.count; i < count; i += kGroup) {
    const auto [high, low] = sixteen_digits(block, found.ends + i);
    highest = hn::Max(highest, high);
    hn::StoreU(hn::Add(hn::Mul(high, hn::Set(kU32, kEightDigits)), low), kU32, out + i);
  }
  return hn::GetLane(hn::MaxOfLanes(kU32, highest)) < UINT32_MAX / kEightDigits;
}

// Up to 24 digits. False if a value does not fit T.
template <class T>
HWY_INLINE bool convert_any_digits(const char* block, const TokenEnds& found, T* out) {
  bool overflow = false;
  for (std::size_t i = 0, count = found.count; i < count; i += kGroup) {
    alignas(32) std::uint32_t parts[3][kGroup];
    const auto [high, low] = sixteen_digits(block, found.ends + i);
    hn::Store(low, kU32, parts[0]);
    hn::Store(high, kU32, parts[1]);
    hn::Store(eight_digits(block, found.ends + i, 16), kU32, parts[2]);
    for (std::size_t lane = 0; lane < kGroup; ++lane) {
      std::uint64_t top = 0;
      overflow |= __builtin_mul_overflow(std::uint64_t{parts[2][lane]},
                                         std::uint64_t{kEightDigits} * kEightDigits, &top);
      overflow |= __builtin_add_overflow(top, std::uint64_t{parts[1][lane]} * kEightDigits + parts[0][lane],
                                         &out[i + lane]);
    }
  }
  return !overflow;
}

template <class T>
HWY_INLINE bool convert_tokens(const char* block, const TokenEnds& found, T* out) {
  // A stride includes at least one separator.
  const std::size_t most_digits = widest_stride(found) - 1;
  if constexpr (std::is_same_v<T, std::uint32_t>) {
    if (most_digits <= 8) {
      for (std::size_t i = 0, count = found.count; i < count; i += kGroup) {
        hn::StoreU(eight_digits(block, found.ends + i, 0), kU32, out + i);
      }
      return true;
    }
    if (most_digits <= 16 && convert_sixteen_digits(block, found, out)) return true;
  }
  return most_digits <= kKernelLookBehind && convert_any_digits(block, found, out);
}

// A KernelFunction.
template <class T>
KernelCursor<T> convert(std::string_view text, KernelCursor<T> cursor) {
  if (cursor.at < kKernelLookBehind) return cursor;
  TokenEnds found;
  std::size_t ends_a_line = 0;  // In the previous block, which is the best guess for this one.
  while (text.size() - cursor.at >= kLine) {
    const std::size_t size = std::min(kKernelBlock, (text.size() - cursor.at) / kLine * kLine);
    if constexpr (std::is_same_v<T, std::uint32_t>) {
      if (convert_two_digits(text.data(), size, cursor)) continue;
    }
    const char* const block = text.data() + cursor.at;
    const bool clean = ends_a_line < 7 ? find_ends<7>(block, size, found) : find_ends<0>(block, size, found);
    if (!clean || found.count == 0 || !convert_tokens(block, found, cursor.out)) break;
    cursor = {cursor.at + found.ends[found.count], cursor.out + found.count};
    ends_a_line = found.count * kLine / size;
  }
  return cursor;
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
