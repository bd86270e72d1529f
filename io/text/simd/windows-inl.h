// Copies out a fixed-width window of bytes that ends at each token's end.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

struct Windows {
  alignas(32) char bytes[(kKernelBlock / 2 + kKernelSlack) * kKernelLookBehind];
  std::size_t count;
  std::size_t excess_tokens;  // Nonzero if some line had more tokens than the fast path handles.
};

// Returns the index of the lowest set bit, or at most 64 if there is none. It uses assembly because GCC 12
// adds a branch to countr_zero, and a needless XOR to the intrinsic.
HWY_INLINE std::size_t lowest_bit(std::uint64_t bits) {
#if HWY_TARGET == HWY_AVX2
  std::uint64_t place = 0;
  asm("tzcnt %1, %0" : "=r"(place) : "r"(bits) : "cc");
  return place;
#else
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | std::uint64_t{1} << 63);
#endif
}

// Always fills kSlots windows per line, since a loop that stopped at the last token would be mispredicted.
// Returns false if the block has a byte that is neither a digit nor whitespace.
template <std::size_t kWidth, std::size_t kSlots>
HWY_NOINLINE bool copy_windows(const char* block, std::size_t size, Windows& windows) {
  Bytes invalid = hn::Zero(kU8);
  char* out = windows.bytes;
  std::uint64_t carry = 0;
  windows.excess_tokens = 0;
  for (const char* line = block; line < block + size; line += kCacheLine) {
    const std::uint64_t digits = classify_line(line, invalid);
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
      ++windows.excess_tokens;
    }
    out += count * kWidth;
  }
  windows.count = (out - windows.bytes) / kWidth;
  std::memset(out, ' ', kGroup * kWidth);  // Pad the last group.
  return is_zero(invalid);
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

// Makes reversed eight-byte windows. Short tokens are too many to find one by one, so one shuffle turns each
// eight bytes of text into kEnds windows. Sets `excess_tokens` if the block needs more.
template <std::size_t kEnds>
HWY_NOINLINE bool shuffle_windows(const char* block, std::size_t size, Windows& windows) {
  constexpr hn::CappedTag<std::uint8_t, 8 * kEnds> kPart;
  static constexpr auto kAdvances = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask)
      table[mask] = static_cast<std::uint8_t>(8 * std::min<std::size_t>(std::popcount(mask), kEnds));
    return table;
  }();
  Bytes invalid = hn::Zero(kU8);
  auto* out = reinterpret_cast<std::uint8_t*>(windows.bytes);
  std::uint64_t carry = 0;
  std::size_t count = 0;
  for (const char* line = block; line < block + size; line += kCacheLine) {
    const std::uint64_t digits = classify_line(line, invalid);
    std::uint64_t ends = (2 * digits + carry) & ~digits;
    carry = digits >> 63;
    count += hwy::PopCount(ends);
#pragma GCC unroll 8
    for (std::size_t eighth = 0; eighth < kCacheLine; eighth += 8, ends >>= 8) {
      const auto text = hn::LoadDup128(kPart, reinterpret_cast<const std::uint8_t*>(line + eighth - 8));
      for (std::size_t part = 0; part < 8 * kEnds; part += hn::MaxLanes(kPart)) {
        hn::StoreU(hn::TableLookupBytes(text, hn::Load(kPart, &kWindowShuffles[ends & 0xff][part])), kPart,
                   out + part);
      }
      out += kAdvances[ends & 0xff];
    }
  }
  windows.count = count;
  windows.excess_tokens = count - (reinterpret_cast<char*>(out) - windows.bytes) / 8;
  std::memset(out, ' ', kGroup * 8);
  return is_zero(invalid);
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
