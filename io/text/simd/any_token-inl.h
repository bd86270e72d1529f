// Classifies tokens of any kind. First, the edges of a block's tokens are listed. Then each token's digits,
// without sign or point, are right-aligned in a 16-byte window, and the windows are converted in parallel
// lanes. Scalar code handles the few tokens that remain.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

// Appends the offsets where tokens begin or end.
class EdgeFinder {
 public:
  explicit EdgeFinder(std::uint32_t* edges) : out_(edges) {}

  // Requires: `size` is a multiple of kCacheLine, and at most kKernelBlock.
  HWY_INLINE void add_block(const char* block, std::size_t size, std::size_t offset) {
    std::uint64_t edges_by_line[kKernelBlock / kCacheLine];
    for (std::size_t line = 0; line < size / kCacheLine; ++line) {
      const std::uint64_t spaces = bits_where(block + line * kCacheLine, [&](const char* at) HWY_ATTR {
        const Bytes bytes = load_bytes(at);
        least_ = hn::Min(least_, hn::Min(bytes, hn::Xor(bytes, hn::Set(kU8, 0xa0))));
        return spaces_in(bytes);
      });
      edges_by_line[line] = spaces ^ (2 * spaces + std::exchange(carry_, spaces >> 63));
    }
    for (std::uint64_t edges : std::span(edges_by_line, size / kCacheLine)) {
      // Write a fixed number per step, since a loop that stopped at the last edge would be mispredicted.
      for (std::uint32_t* out = std::exchange(out_, out_ + hwy::PopCount(edges)); edges != 0;
           out += kEdgesPerStep) {
#pragma GCC unroll 16
        for (std::size_t slot = 0; slot < kEdgesPerStep; ++slot, edges &= edges - 1)
          out[slot] = static_cast<std::uint32_t>(offset + lowest_bit(edges));
      }
      if (size == kKernelBlock) __builtin_prefetch(block + kKernelBlock + offset % kKernelBlock);
      offset += kCacheLine;
    }
  }

  [[nodiscard]] const std::uint32_t* end() const { return out_; }
  [[nodiscard]] HWY_INLINE bool saw_nul_or_no_break_space() const {
    return !hn::AllFalse(kU8, hn::Eq(least_, hn::Zero(kU8)));
  }

 private:
  static constexpr std::size_t kEdgesPerStep = 14;

  std::uint32_t* out_;
  std::uint64_t carry_ = 1;
  Bytes least_ = hn::Set(kU8, 1);
};

constexpr std::size_t kWindowBytes = 16;
constexpr hn::Full128<std::uint8_t> kWindow;
using Window = hn::Vec<decltype(kWindow)>;

// For each position of a decimal point, a shuffle that removes it by shifting the digits before it.
alignas(16) constexpr auto kPointRemovals = [] {
  std::array<std::array<std::uint8_t, 16>, 16> table{};
  for (std::uint8_t point = 0; point < 16; ++point) {
    table[point][0] = 0x80;
    for (std::uint8_t byte = 1; byte < 16; ++byte) table[point][byte] = byte <= point ? byte - 1 : byte;
  }
  return table;
}();

// The window at offset N keeps the last N bytes.
constexpr auto kKept = [] {
  std::array<std::uint8_t, 2 * kWindowBytes> mask{};
  std::fill(mask.begin() + kWindowBytes, mask.end(), 0xff);
  return mask;
}();

class TokenConverter {
 public:
  static constexpr std::size_t kBatch = 256;

  TokenConverter(const char* text, const ClassifiedTokens& tokens) : text_(text), tokens_(tokens) {}

  // Requires: count <= kBatch, and each token has a byte after it.
  HWY_INLINE void convert(std::size_t first, std::size_t count) {
    for (; count > 0 && tokens_.edges[2 * first + 1] < kWindowBytes; --count) convert_bytewise(first++);
    if (count == 0) return;
    std::optional<std::size_t> special = try_equal_decimals(first, count);
    if (!special) special = fill_windows(text_, tokens_.edges + 2 * first, count, tokens_.forms + first);
    join_windows(count, tokens_.magnitudes + first);
    for (std::size_t i = 0; i < *special; ++i) convert_special(first + special_[i]);
  }

  void convert_bytewise(std::size_t index) const { set(index, classify_token(text_of(index))); }

 private:
  // Returns the number of tokens that need scalar code.
  HWY_NOINLINE std::size_t fill_windows(const char* text, const std::uint32_t* edges, std::size_t count,
                                        std::uint8_t* forms) {
    constexpr hn::Full128<std::int8_t> kSigned;
    std::size_t special = 0;
    for (std::size_t token = 0; token < count; ++token) {
      const char* const begin = text + edges[2 * token];
      const char* const end = text + edges[2 * token + 1];
      const std::size_t is_negative = *begin == '-' ? 1 : 0;
      const std::size_t size = end - begin - is_negative;
      const std::uint8_t* kept = kKept.data() + kWindowBytes;
      if (HWY_LIKELY(size - 1 < kWindowBytes)) kept = kKept.data() + size;
      if (HWY_UNLIKELY(size - 1 >= kWindowBytes || std::memcmp(begin, "-0", 2) == 0))
        special_[special++] = static_cast<std::uint32_t>(token);
      Window digits = hn::LoadU(kWindow, reinterpret_cast<const std::uint8_t*>(end - kWindowBytes));
      digits = hn::And(hn::Sub(digits, hn::Set(kWindow, '0')), hn::LoadU(kWindow, kept));

      std::size_t form = is_negative * Form::kNegative;
      const auto above_nine = hn::BitCast(kSigned, hn::SaturatedAdd(digits, hn::Set(kWindow, 0x80 - 10)));
      std::uint32_t others = 0;
      hn::StoreMaskBits(kSigned, hn::Lt(above_nine, hn::Zero(kSigned)),
                        reinterpret_cast<std::uint8_t*>(&others));
      if (others != 0) {
        const std::size_t point = lowest_bit(others);
        const std::size_t decimals = kWindowBytes - 1 - point;
        digits = hn::TableLookupBytesOr0(digits, hn::Load(kWindow, kPointRemovals[point].data()));
        form |= decimals;
        if ((others & (others - 1)) != 0 || *(end - 1 - decimals) != '.' || decimals == 0 ||
            decimals + 1 == size) {
          form = Form::kIrregular;
          digits = hn::Zero(kWindow);
        }
      }
      hn::Store(digits, kWindow, windows_ + token * kWindowBytes);
      forms[token] = static_cast<std::uint8_t>(form);
    }
    return special;
  }

  // Like fill_windows, in half the time, if all the tokens are reals with as many decimals as the first.
  // After a wrong guess, it makes no other for some batches.
  HWY_INLINE std::optional<std::size_t> try_equal_decimals(std::size_t first, std::size_t count) {
    constexpr int kBatchesAfterAMiss = 8;
    if (batches_to_skip_ > 0) {
      --batches_to_skip_;
      return {};
    }
    const std::string_view token = text_of(first);
    const std::size_t decimals = token.size() - 1 - token.rfind('.');
    if (decimals == 0 || decimals >= std::min(token.size(), kWindowBytes - 1)) return {};
    const auto special =
        fill_windows_alike(text_, tokens_.edges + 2 * first, count, tokens_.forms + first, decimals);
    if (!special) batches_to_skip_ = kBatchesAfterAMiss;
    return special;
  }

  HWY_NOINLINE std::optional<std::size_t> fill_windows_alike(const char* text, const std::uint32_t* edges,
                                                             std::size_t count, std::uint8_t* forms,
                                                             std::size_t decimals) {
    const auto point = static_cast<std::uint8_t>(kWindowBytes - 1 - decimals);
    const auto is_point = hn::Eq(hn::Iota(kWindow, 0), hn::Set(kWindow, point));
    const Window zeros = hn::IfThenElse(is_point, hn::Set(kWindow, '.'), hn::Set(kWindow, '0'));
    const Window removal = hn::Load(kWindow, kPointRemovals[point].data());
    Window highest = hn::Zero(kWindow);
    std::size_t special = 0;
    for (std::size_t token = 0; token < count; ++token) {
      const char* const begin = text + edges[2 * token];
      const char* const end = text + edges[2 * token + 1];
      const std::size_t is_negative = *begin == '-' ? 1 : 0;
      const std::size_t size = end - begin - is_negative;
      if (HWY_UNLIKELY(size - (decimals + 2) > kWindowBytes - (decimals + 2))) return {};
      if (HWY_UNLIKELY(std::memcmp(begin, "-0", 2) == 0))
        special_[special++] = static_cast<std::uint32_t>(token);
      const Window bytes = hn::LoadU(kWindow, reinterpret_cast<const std::uint8_t*>(end - kWindowBytes));
      const Window digits = hn::And(hn::Sub(bytes, zeros), hn::LoadU(kWindow, kKept.data() + size));
      highest = hn::Max(highest, digits);
      hn::Store(hn::TableLookupBytesOr0(digits, removal), kWindow, windows_ + token * kWindowBytes);
      forms[token] = static_cast<std::uint8_t>(is_negative * Form::kNegative | decimals);
    }
    const Window excess = hn::SaturatedSub(highest, hn::IfThenZeroElse(is_point, hn::Set(kWindow, 9)));
    return hn::AllTrue(kWindow, hn::Eq(excess, hn::Zero(kWindow))) ? std::optional(special) : std::nullopt;
  }

  HWY_NOINLINE void join_windows(std::size_t count, std::uint64_t* out) {
    constexpr std::size_t kStep = kVectorBytes / 8;
    std::memset(windows_ + count * kWindowBytes, 0, kStep * kWindowBytes);
    for (std::size_t token = 0; token < count; token += kStep) {
      const auto load = [&](std::size_t part) HWY_ATTR {
        return hn::BitCast(kU8,
                           reversed(hn::Load(kU8, windows_ + token * kWindowBytes + part * kVectorBytes)));
      };
      const Words eights = join_eights(load(0), load(1));
      const Lanes halves = hn::BitCast(kU64, eights);
      const Lanes high =
          hn::MulEven(hn::BitCast(kU32, hn::ShiftRight<32>(halves)), hn::Set(kU32, kEightDigits));
      const Lanes numbers = hn::Add(high, hn::And(halves, hn::Set(kU64, UINT32_MAX)));
      hn::StoreU(hn::BitCast(kU64, in_order<8>(hn::BitCast(kU32, numbers))), kU64, out + token);
    }
  }

  // Handles a token that is just "-", starts with "-0", or is longer than its window.
  HWY_INLINE void convert_special(std::size_t index) {
    constexpr std::size_t kLongestSafe = 19;  // These digits cannot overflow.
    const std::string_view token = text_of(index);
    ClassifiedToken number{tokens_.magnitudes[index], tokens_.forms[index]};
    const std::string_view digits = token.substr(token[0] == '-' ? 1 : 0);
    bool is_sure = number.magnitude != 0 && digits.size() <= kLongestSafe;
    if (digits.size() <= kWindowBytes) {
      is_sure = is_sure && digits[1] == '.';
    } else if (is_sure) {
      std::uint64_t head = 0;
      for (const char digit : digits.substr(0, digits.size() - kWindowBytes)) {
        is_sure = is_sure && is_digit(digit);
        head = 10 * head + (digit - '0');
      }
      is_sure = is_sure && digits[0] != '0';
      number.magnitude +=
          head * kEightDigits * ((number.form & Form::kDecimals) != 0 ? kEightDigits / 10 : kEightDigits);
    }
    set(index, is_sure ? number : classify_token(token));
  }

  [[nodiscard]] std::string_view text_of(std::size_t index) const {
    return {text_ + tokens_.edges[2 * index], text_ + tokens_.edges[2 * index + 1]};
  }
  void set(std::size_t index, ClassifiedToken number) const {
    tokens_.magnitudes[index] = number.magnitude;
    tokens_.forms[index] = number.form;
  }

  const char* text_;
  ClassifiedTokens tokens_;
  alignas(32) std::uint8_t windows_[(kBatch + kGroup) * kWindowBytes];
  std::uint32_t special_[kBatch];
  int batches_to_skip_ = 0;
};

// A ClassifyFunction.
inline bool classify(std::string_view text, ClassifiedTokens& tokens) {
  EdgeFinder finder(tokens.edges);
  TokenConverter converter(text.data(), tokens);
  const bool ends_in_token = !text.empty() && !is_space(text.back());
  std::size_t count = 0;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t size = std::min(kKernelBlock, (text.size() - at) / kCacheLine * kCacheLine);
    if (size > 0) {
      finder.add_block(text.data() + at, size, at);
    } else {
      finder.add_block(padded_line(text.substr(at)).data(), kCacheLine, at);
    }
    at += std::max(size, kCacheLine);
    for (const std::size_t whole =
             (finder.end() - tokens.edges) / 2 - (ends_in_token && at > text.size() ? 1 : 0);
         count < whole;) {
      const std::size_t batch = std::min(whole - count, TokenConverter::kBatch);
      converter.convert(std::exchange(count, count + batch), batch);
    }
  }
  if (ends_in_token) converter.convert_bytewise(count++);
  tokens.count = count;
  return !finder.saw_nul_or_no_break_space();
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
