// Each 64-byte cache line is converted in one pass. The offsets where its tokens end are compressed into a
// list. One permutation then fetches the last four bytes of sixteen tokens at once, another fetches the four
// before those, and so on. Indices are clamped at the previous token's end, so the bytes before a token read
// as zeros.
//
// Highway 1.0.3 has no operations for these permutations of bytes.
#include "io/text/kernel_avx512.h"

#if defined(__x86_64__)

#include <immintrin.h>

#include <algorithm>
#include <bit>

#include "io/base/ascii.h"

#define CASEMILL_AVX512 gnu::target("avx512bw,avx512vbmi,avx512vbmi2,avx512vnni,bmi,lzcnt,popcnt")

namespace casemill::io {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kGroup = 16;  // Tokens converted in one step.
constexpr int kMaxFours = 3;
constexpr int kEightDigits = 100'000'000;

using ByteTable = std::array<std::uint8_t, kCacheLine>;

constexpr ByteTable tabulate(auto function) {
  ByteTable table{};
  for (std::size_t byte = 0; byte < kCacheLine; ++byte)
    table[byte] = static_cast<std::uint8_t>(function(byte));
  return table;
}

// Indexed by a byte's low six bits. The entry equals the byte only for a digit or whitespace.
constexpr ByteTable kAllowed = tabulate([](std::size_t byte) {
  return is_digit(static_cast<char>(byte)) || is_space(static_cast<char>(byte)) ? byte : byte ^ 1;
});
// Offsets count from the start of the previous line.
constexpr ByteTable kPlaces = tabulate([](std::size_t byte) { return kCacheLine + byte; });
constexpr ByteTable kTokenOfByte = tabulate([](std::size_t byte) { return byte / 4; });
constexpr ByteTable kStepsBack = tabulate([](std::size_t byte) { return 1 + byte % 4; });

[[CASEMILL_AVX512]] __m512i load(const ByteTable& table) { return _mm512_loadu_si512(table.data()); }

[[CASEMILL_AVX512]] __m512i every_byte(std::size_t value) {
  return _mm512_set1_epi8(static_cast<char>(value));
}

// Converts lines in which no token, with its preceding whitespace, exceeds kFours * 4 + 1 bytes.
template <int kFours>
class LineConverter {
 public:
  [[CASEMILL_AVX512]] LineConverter()
      : values_(_mm512_setzero_si512()), invalid_(values_), longest_(values_), highest_(values_) {}

  // Returns the end of the output. It may overwrite up to kGroup values past that end.
  [[CASEMILL_AVX512]] std::uint32_t* add(const char* line, std::uint32_t* out) {
    const __m512i text = _mm512_loadu_si512(line);
    invalid_ |= text ^ _mm512_permutexvar_epi8(text, load(kAllowed));
    const std::uint64_t digits = _mm512_cmpge_epu8_mask(text, every_byte('0'));
    const std::uint64_t ends = (2 * digits + (digits_ >> 63)) & ~digits;
    const __m512i places = _mm512_maskz_compress_epi8(ends, load(kPlaces));
    const __m512i last_gap = every_byte(kCacheLine - 1 - open_digits());
    const __m512i earlier = values_;
    values_ = _mm512_subs_epu8(text, every_byte('0'));
    digits_ = digits;

    const __m512i first = load(kTokenOfByte);
    constexpr std::uint64_t kAllButFirstToken = ~std::uint64_t{0xf};
    convert(_mm512_permutexvar_epi8(first, places),
            _mm512_mask_permutexvar_epi8(last_gap, kAllButFirstToken, _mm512_sub_epi8(first, every_byte(1)),
                                         places),
            earlier, out);
    const std::size_t count = std::popcount(ends);
    if (count > kGroup) {
      convert(_mm512_permutexvar_epi8(_mm512_add_epi8(first, every_byte(kGroup)), places),
              _mm512_permutexvar_epi8(_mm512_add_epi8(first, every_byte(kGroup - 1)), places), earlier,
              out + kGroup);
    }
    return out + count;
  }

  // The number of digits at the end of the last line, up to 63.
  [[CASEMILL_AVX512]] [[nodiscard]] std::size_t open_digits() const { return std::countl_zero(~digits_ | 1); }

  // Returns the smallest kFours that can convert all lines so far, or more than kMaxFours if none can.
  [[CASEMILL_AVX512]] [[nodiscard]] int fours_needed() const {
    const __m512i overflowing = _mm512_set1_epi32(UINT32_MAX / kEightDigits);
    if (_mm512_test_epi8_mask(invalid_, invalid_) != 0 || open_digits() > 4 * kMaxFours ||
        _mm512_cmpge_epu32_mask(highest_, overflowing) != 0)
      return kMaxFours + 1;
    int fours = 1;
    while (fours <= kMaxFours && _mm512_cmpgt_epu8_mask(longest_, every_byte(4 * fours + 1)) != 0) ++fours;
    return fours;
  }

 private:
  // Each token has four copies of its end offset in `ends`, and of a preceding separator's in `floors`.
  [[CASEMILL_AVX512]] void convert(__m512i ends, __m512i floors, __m512i earlier, std::uint32_t* out) {
    longest_ = _mm512_max_epu8(longest_, _mm512_subs_epu8(ends, floors));
    __m512i fours[kFours];
    for (int four = 0; four < kFours; ++four) {
      const __m512i places = _mm512_subs_epu8(ends, _mm512_add_epi8(load(kStepsBack), every_byte(4 * four)));
      const __m512i digits = _mm512_permutex2var_epi8(earlier, _mm512_max_epu8(places, floors), values_);
      const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(10 << 8 | 1));
      fours[four] = _mm512_madd_epi16(pairs, _mm512_set1_epi32(100 << 16 | 1));
    }
    __m512i numbers = fours[0];
    if constexpr (kFours > 1) numbers = _mm512_dpwssd_epi32(numbers, fours[1], _mm512_set1_epi32(10'000));
    if constexpr (kFours > 2) {
      const __mmask16 tokens = _mm512_test_epi32_mask(ends, ends);
      highest_ = _mm512_mask_max_epu32(highest_, tokens, highest_, fours[2]);
      numbers = _mm512_add_epi32(numbers, _mm512_mullo_epi32(fours[2], _mm512_set1_epi32(kEightDigits)));
    }
    _mm512_storeu_si512(out, numbers);
  }

  __m512i values_;  // The last line's digit values, with 0 for separators.
  __m512i invalid_;
  __m512i longest_;
  __m512i highest_;
  std::uint64_t digits_ = 0;
};

// Returns fours_needed(). Advances the cursor only if that is at most kFours.
template <int kFours>
[[CASEMILL_AVX512, gnu::flatten]] int convert_block(const char* text, std::size_t size,
                                                    KernelCursor<std::uint32_t>& cursor) {
  LineConverter<kFours> converter;
  std::uint32_t* out = cursor.out;
  for (const char *line = text + cursor.at, *const end = line + size; line < end; line += kCacheLine) {
    __builtin_prefetch(line + kKernelBlock);  // Hardware prefetching stops at page ends.
    out = converter.add(line, out);
  }
  const int needed = converter.fours_needed();
  // The next block starts at the last separator, since a number may continue past this block.
  if (needed <= kFours) cursor = {cursor.at + size - converter.open_digits() - 1, out};
  return needed;
}

}  // namespace

bool has_avx512_permutations() {
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
         __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
}

KernelCursor<std::uint32_t> convert_with_avx512(std::string_view text, KernelCursor<std::uint32_t> cursor) {
  static constexpr std::array kConverters{convert_block<1>, convert_block<2>, convert_block<3>};
  if (cursor.at < kKernelLookBehind) return cursor;
  for (int fours = kMaxFours; fours <= kMaxFours && text.size() - cursor.at >= kCacheLine;) {
    const std::size_t size = std::min(kKernelBlock, (text.size() - cursor.at) / kCacheLine * kCacheLine);
    fours = kConverters[fours - 1](text.data(), size, cursor);
  }
  return cursor;
}

}  // namespace casemill::io

#endif
