// Vector types, and telling digits from separators.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "io/text/token_scanner.h"
#include "io/text/tokenizer.h"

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

HWY_INLINE Bytes load_bytes(const char* at) {
  return hn::LoadU(kU8, reinterpret_cast<const std::uint8_t*>(at));
}

HWY_INLINE auto digits_in(Bytes bytes) {
  return hn::RebindMask(
      kU8, hn::Gt(hn::BitCast(kI8, hn::Add(bytes, hn::Set(kU8, 0x7f - '9'))), hn::Set(kI8, 0x7f - 10)));
}

// Each byte of ASCII white space stays as it is, and every other byte changes.
HWY_INLINE Bytes keep_only_spaces(Bytes bytes) {
  alignas(16) static constexpr std::uint8_t kSpaceByNibble[16] = {' ', 0, 0,    0,    0,    0,    0,
                                                                  0,   0, '\t', '\n', '\v', '\f', '\r'};
  // An index with its top bit set yields 0, which cannot equal that byte.
  const Bytes index = HWY_ARCH_X86 ? bytes : hn::And(bytes, hn::Set(kU8, 15));
  return hn::TableLookupBytesOr0(hn::LoadDup128(kU8, kSpaceByNibble), index);
}

// Nonzero in the lanes that hold neither a digit nor ASCII white space.
HWY_INLINE Bytes strangers_in(Bytes bytes) {
  return hn::AndNot(hn::VecFromMask(kU8, digits_in(bytes)), hn::Xor(bytes, keep_only_spaces(bytes)));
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

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
