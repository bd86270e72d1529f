// Classifying tokens of any kind. A block's edges are listed first, and its tokens are then converted one by
// one, each from the sixteen bytes that end where it does.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

// Appends the places where a token begins or ends among kLine bytes.
class EdgeFinder {
 public:
  explicit EdgeFinder(std::uint32_t* edges) : out_(edges) {}

  HWY_INLINE void add_line(const char* line, std::size_t offset) {
    const std::uint64_t spaces = bits_where(line, [&](const char* at) HWY_ATTR {
      const Bytes bytes = load_bytes(at);
      least_ = hn::Min(least_, hn::Min(bytes, hn::Xor(bytes, hn::Set(kU8, 0xa0))));
      return spaces_in(bytes);
    });
    std::uint64_t edges = spaces ^ (2 * spaces + carry_);
    carry_ = spaces >> 63;
    std::uint32_t* out = std::exchange(out_, out_ + hwy::PopCount(edges));
    // Many at a time, since a loop that stopped at the last edge would be mispredicted.
    for (; edges != 0; out += kEdgesAStep) {
#pragma GCC unroll 16
      for (std::size_t slot = 0; slot < kEdgesAStep; ++slot, edges &= edges - 1)
        out[slot] = static_cast<std::uint32_t>(offset + lowest_bit(edges));
    }
  }

  [[nodiscard]] const std::uint32_t* end() const { return out_; }
  [[nodiscard]] HWY_INLINE bool saw_nul_or_no_break_space() const {
    return !hn::AllFalse(kU8, hn::Eq(least_, hn::Zero(kU8)));
  }

 private:
  static constexpr std::size_t kEdgesAStep = 14;

  std::uint32_t* out_;
  std::uint64_t carry_ = 1;
  Bytes least_ = hn::Set(kU8, 1);
};

constexpr hn::Full128<std::uint8_t> kWindow;
using Window = hn::Vec<decltype(kWindow)>;

// For each place of a point, a shuffle that moves the digits before it up by one.
alignas(16) constexpr auto kPointRemovals = [] {
  std::array<std::array<std::uint8_t, 16>, 16> table{};
  for (std::uint8_t point = 0; point < 16; ++point) {
    table[point][0] = 0x80;
    for (std::uint8_t byte = 1; byte < 16; ++byte) table[point][byte] = byte <= point ? byte - 1 : byte;
  }
  return table;
}();

// The highest digit comes first.
HWY_INLINE std::uint64_t join_sixteen(Window digits) {
  constexpr hn::Full128<std::int16_t> kPairs;
  constexpr hn::Full128<std::int32_t> kFours;
  const auto join = [&](auto numbers, int weight) HWY_ATTR {
    auto odd = hn::Zero(kFours);
    const auto weights = hn::BitCast(kPairs, hn::Set(kFours, 1 << 16 | weight));
    const auto even = hn::ReorderWidenMulAccumulate(kFours, numbers, weights, hn::Zero(kFours), odd);
    return hn::RearrangeToOddPlusEven(even, odd);
  };
#if HWY_ARCH_X86
  const hn::Vec<decltype(kPairs)> pairs{_mm_maddubs_epi16(digits.raw, _mm_set1_epi16(1 << 8 | 10))};
#else
  const auto pairs = hn::ShiftRight<8>(hn::Mul(hn::BitCast(kPairs, digits), hn::Set(kPairs, 10 << 8 | 1)));
#endif
  const auto fours = join(pairs, 100);
  const std::uint64_t eights = hn::GetLane(
      hn::BitCast(hn::Full128<std::uint64_t>(), join(hn::ReorderDemote2To(kPairs, fours, fours), 10'000)));
  return (eights & UINT32_MAX) * kEightDigits + (eights >> 32);
}

struct Digits16 {
  static constexpr int kNoPoint = -1;
  static constexpr int kNoNumber = -2;

  std::uint64_t value = 0;
  int decimals = kNoPoint;
};

// The `size` bytes before `end`, as digits with at most one point. Requires: size <= 16 <= end's offset.
HWY_INLINE Digits16 read_digits(const char* end, std::size_t size) {
  static constexpr auto kKept = [] {
    std::array<std::uint8_t, 32> mask{};
    std::fill(mask.begin() + 16, mask.end(), 0xff);
    return mask;
  }();
  const Window text = hn::LoadU(kWindow, reinterpret_cast<const std::uint8_t*>(end - 16));
  const Window digits =
      hn::And(hn::Sub(text, hn::Set(kWindow, '0')), hn::LoadU(kWindow, kKept.data() + size));
  constexpr hn::Full128<std::int8_t> kSigned;
  const auto above_nine = hn::BitCast(kSigned, hn::SaturatedAdd(digits, hn::Set(kWindow, 0x80 - 10)));
  std::uint64_t others = 0;
  hn::StoreMaskBits(kSigned, hn::Lt(above_nine, hn::Zero(kSigned)), reinterpret_cast<std::uint8_t*>(&others));
  if (others == 0) return {join_sixteen(digits)};
  const std::size_t point = lowest_bit(others);
  if ((others & (others - 1)) != 0 || (end - 16)[point] != '.') return {0, Digits16::kNoNumber};
  return {join_sixteen(hn::TableLookupBytesOr0(digits, hn::Load(kWindow, kPointRemovals[point].data()))),
          static_cast<int>(15 - point)};
}

// Requires: 16 < size <= 19, and 32 <= end's offset.
HWY_INLINE Digits16 read_long_digits(const char* end, std::size_t size) {
  const Digits16 low = read_digits(end, 16);
  const Digits16 high = read_digits(end - 16, size - 16);
  if (low.decimals == Digits16::kNoPoint) {
    return {high.value * kEightDigits * kEightDigits + low.value,
            high.decimals < 0 ? high.decimals : high.decimals + 16};
  }
  return {high.value * kEightDigits * (kEightDigits / 10) + low.value,
          high.decimals == Digits16::kNoPoint ? low.decimals : Digits16::kNoNumber};
}

// As classify_token, to which it leaves what is rare.
HWY_INLINE Classified classify_at(const char* text, std::size_t begin, std::size_t end) {
  const auto by_definition = [&] { return classify_token({text + begin, end - begin}); };
  const std::size_t is_negative = text[begin] == '-' ? 1 : 0;
  const std::size_t size = end - begin - is_negative;
  if (HWY_UNLIKELY(size - 1 >= 19 || end < kKernelLookBehind)) return by_definition();
  const auto [value, decimals] =
      HWY_LIKELY(size <= 16) ? read_digits(text + end, size) : read_long_digits(text + end, size);

  const auto sign = static_cast<std::uint8_t>(is_negative * Form::kNegative);
  const bool starts_minus_zero = (text[end - size] == '0' ? is_negative : 0) != 0;
  if (decimals == Digits16::kNoPoint)
    return HWY_UNLIKELY(starts_minus_zero) ? by_definition() : Classified{value, sign};
  const std::size_t whole_digits = size - 1 - decimals;
  if (decimals <= 0 || whole_digits == 0) return {0, Form::kIrregular};
  if (HWY_UNLIKELY(starts_minus_zero & ((whole_digits > 1) | (value == 0)))) return by_definition();
  return {value, static_cast<std::uint8_t>(sign | decimals)};
}

// A ClassifyFunction.
inline bool classify(std::string_view text, ClassifiedTokens& tokens) {
  const auto [edges, magnitudes, forms, unused] = tokens;
  EdgeFinder finder(edges);
  std::size_t count = 0;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t block_end = std::min(at + kKernelBlock, text.size() / kLine * kLine);
    if (at == block_end) {
      finder.add_line(PaddedLine(text, at).bytes(), at);
      at += kLine;
    }
    for (; at < block_end; at += kLine) {
      __builtin_prefetch(text.data() + at + kKernelBlock);
      finder.add_line(text.data() + at, at);
    }
    for (const std::size_t whole = (finder.end() - edges) / 2; count < whole; ++count) {
      const auto [magnitude, form] = classify_at(text.data(), edges[2 * count], edges[2 * count + 1]);
      magnitudes[count] = magnitude;
      forms[count] = form;
    }
  }
  tokens.count = count;
  return !finder.saw_nul_or_no_break_space();
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
