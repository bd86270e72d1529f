// Converts a block of one- and two-digit numbers in place.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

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

// Returns false as soon as it finds a longer token or an invalid byte.
HWY_INLINE bool convert_two_digits(const char* text, std::size_t size, KernelCursor<std::uint32_t>& cursor) {
  constexpr hn::Full128<std::uint8_t> kBlock;

  const char* const block = text + cursor.at;
  alignas(32) std::uint8_t values[kKernelBlock + 8];  // At each offset, the value of a token that ends there.
  std::uint64_t ends[kKernelBlock / kCacheLine];
  Bytes invalid = hn::Zero(kU8);
  std::uint64_t before = 0;
  for (std::size_t line = 0; line < size; line += kCacheLine) {
    const std::uint64_t digits = classify_line(block + line, invalid);
    const std::uint64_t shifted = digits << 1 | before >> 63;
    if ((digits & shifted & (digits << 2 | before >> 62)) != 0) return false;
    ends[line / kCacheLine] = shifted & ~digits;
    before = digits;
    for (std::size_t part = line; part < line + kCacheLine; part += kVectorBytes) {
      const Bytes units = hn::SaturatedSub(load_bytes(block + part - 1), hn::Set(kU8, '0'));
      const Bytes tens = hn::SaturatedSub(load_bytes(block + part - 2), hn::Set(kU8, '0'));
      const Bytes scaled = hn::BitCast(kU8, hn::Mul(hn::BitCast(kU16, tens), hn::Set(kU16, 10)));
      hn::Store(hn::Add(units, scaled), kU8, values + part);
    }
  }
  if (!is_zero(invalid)) return false;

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
  // The next block starts at the last separator, since a number may continue past this block.
  cursor = {cursor.at + size - std::countl_one(before) - 1, out};
  return true;
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
