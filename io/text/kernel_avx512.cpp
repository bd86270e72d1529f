// A block of text is converted in two passes. The first lists the offsets at which its tokens end. The second
// takes up to sixteen tokens a step: one permutation fetches the last four bytes of each, another fetches the
// four before those, and so on. Indices are clamped at the previous token's end, so the bytes before a token
// read as zeros.
//
// A single pass needs fewer instructions, but they form one long chain for each line, and the processor
// cannot overlap enough lines to stay busy.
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
constexpr std::size_t kWindow = 2 * kCacheLine;  // One permutation reaches this many bytes.
constexpr std::size_t kLanes = 16;
constexpr std::size_t kMaxFours = 3;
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
constexpr ByteTable kPlaces = tabulate([](std::size_t byte) { return byte; });
constexpr ByteTable kTokenOfByte = tabulate([](std::size_t byte) { return byte / 4; });
constexpr ByteTable kStepsBack = tabulate([](std::size_t byte) { return 1 + byte % 4; });

[[CASEMILL_AVX512]] __m512i load(const void* bytes) { return _mm512_loadu_si512(bytes); }
[[CASEMILL_AVX512]] __m512i every_byte(std::size_t value) {
  return _mm512_set1_epi8(static_cast<char>(value));
}

[[CASEMILL_AVX512]] bool exceeds(__m512i bytes, std::size_t limit) {
  return _mm512_cmpgt_epu8_mask(bytes, every_byte(limit)) != 0;
}

// Nonzero in each byte that is neither a digit nor whitespace.
[[CASEMILL_AVX512]] __m512i invalid_in(__m512i bytes) {
  return bytes ^ _mm512_permutexvar_epi8(bytes, load(kAllowed.data()));
}

// The tokens of one block, which starts at a separator.
class Block {
 public:
  // Lists the tokens' ends. Returns false unless the block has only digits and whitespace, and a token ends
  // in each line. Requires: `size` is a multiple of kCacheLine, and at most kKernelBlock.
  [[CASEMILL_AVX512]] bool scan(const char* text, std::size_t size) {
    __m512i invalid = _mm512_setzero_si512();
    __m512i places = load(kPlaces.data());
    std::uint64_t digits = 0;
    std::uint64_t ends = 0;
    std::size_t count = 0;
    std::size_t fewest = kCacheLine;
    for (const char* line = text; line < text + size; line += kCacheLine) {
      __builtin_prefetch(line + kKernelBlock);  // Hardware prefetching stops at page ends.
      const __m512i bytes = load(line);
      invalid |= invalid_in(bytes);
      const std::uint64_t carry = digits >> 63;
      digits = _mm512_cmpge_epu8_mask(bytes, every_byte('0'));
      ends = (2 * digits + carry) & ~digits;
      // A line has at most 32 ends. The merging form of the instruction is the faster one on Zen.
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(&ends_[1 + count]),
                          _mm512_castsi512_si256(_mm512_mask_compress_epi8(places, ends, places)));
      count += std::popcount(ends);
      fewest = std::min(fewest, ends);
      places = _mm512_add_epi8(places, every_byte(kCacheLine));
    }
    count_ = count;
    last_end_ = size - 1 - std::countl_zero(ends);
    ends_[0] = 0;
    // Tokens of no length fill the last step.
    _mm512_storeu_si512(&ends_[1 + count], every_byte(last_end_));
    _mm512_storeu_si512(&ends_[1 + count + kLanes], every_byte(last_end_));
    return fewest != 0 && _mm512_test_epi8_mask(invalid, invalid) == 0;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t last_end() const { return last_end_; }

  // How many groups of four digits the longest token needs, and how many tokens always fit in a window.
  [[CASEMILL_AVX512]] [[nodiscard]] std::pair<std::size_t, std::size_t> fours_and_step() const {
    constexpr std::size_t kNineDigitStep = 12;
    __m512i one = _mm512_setzero_si512();
    __m512i twelve = one;
    __m512i sixteen = one;
    for (std::size_t first = 0; first < count_; first += kCacheLine) {
      const __m512i starts = load(&ends_[first]);
      one = _mm512_max_epu8(one, _mm512_sub_epi8(load(&ends_[first + 1]), starts));
      twelve = _mm512_max_epu8(twelve, _mm512_sub_epi8(load(&ends_[first + kNineDigitStep]), starts));
      sixteen = _mm512_max_epu8(sixteen, _mm512_sub_epi8(load(&ends_[first + kLanes]), starts));
    }
    std::size_t fours = 1;
    for (std::size_t four = 1; four <= kMaxFours; ++four) fours += exceeds(one, 4 * four + 1) ? 1 : 0;
    if (!exceeds(sixteen, kWindow)) return {fours, kLanes};
    return {fours, exceeds(twelve, kWindow) ? kWindow / (4 * kMaxFours + 1) : kNineDigitStep};
  }

  // Converts the tokens, `step` at a time. Returns false if one may not fit in 32 bits. It may overwrite
  // kLanes values past the last.
  //
  // Requires: kFours and `step` come from fours_and_step(). A window can be read at any offset from `text`
  //           up to `last_window`, which may be negative.
  template <std::size_t kFours>
  [[CASEMILL_AVX512]] bool convert(const char* text, std::ptrdiff_t last_window, std::size_t step,
                                   std::uint32_t* out) const {
    const auto lanes = static_cast<__mmask16>((1U << step) - 1);
    __m512i highest = _mm512_setzero_si512();
    std::ptrdiff_t start = 0;
    for (std::size_t first = 0, count = count_; first < count; first += step) {
      const std::ptrdiff_t window = std::min(start, last_window);
      const __m512i low = _mm512_subs_epu8(load(text + window), every_byte('0'));
      const __m512i high = _mm512_subs_epu8(load(text + window + kCacheLine), every_byte('0'));
      const __m512i floors = offsets_in(window, first);
      const __m512i ends = offsets_in(window, first + 1);
      start += static_cast<std::uint8_t>(ends_[first + step] - ends_[first]);

      __m512i fours[kFours];
      for (std::size_t four = 0; four < kFours; ++four) {
        const __m512i places =
            _mm512_subs_epu8(ends, _mm512_add_epi8(load(kStepsBack.data()), every_byte(4 * four)));
        const __m512i digits = _mm512_permutex2var_epi8(low, _mm512_max_epu8(places, floors), high);
        const __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(10 << 8 | 1));
        // The third group only has to be exact below 100, which takes one instruction less.
        fours[four] =
            four < 2 ? _mm512_madd_epi16(pairs, _mm512_set1_epi32(100 << 16 | 1))
                     : _mm512_dpbusd_epi32(_mm512_setzero_si512(), digits, _mm512_set1_epi32(0x64'64'0a'01));
      }
      __m512i numbers = fours[0];
      if constexpr (kFours > 1) numbers = _mm512_dpwssd_epi32(numbers, fours[1], _mm512_set1_epi32(10'000));
      if constexpr (kFours > 2) {
        highest = _mm512_max_epu32(highest, fours[2]);
        numbers = _mm512_add_epi32(numbers, _mm512_mullo_epi32(fours[2], _mm512_set1_epi32(kEightDigits)));
      }
      _mm512_storeu_si512(out + first, numbers);
    }
    return _mm512_mask_cmpge_epu32_mask(lanes, highest, _mm512_set1_epi32(UINT32_MAX / kEightDigits)) == 0;
  }

 private:
  // Four copies of each of sixteen entries, relative to the window.
  [[CASEMILL_AVX512]] [[nodiscard]] __m512i offsets_in(std::ptrdiff_t window, std::size_t first) const {
    const __m128i entries = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&ends_[first]));
    return _mm512_sub_epi8(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(entries), load(kTokenOfByte.data())),
                           every_byte(window));
  }

  // The block's start, and then each token's end, all modulo 256.
  std::array<std::uint8_t, 1 + kKernelBlock / 2 + kLanes + kCacheLine> ends_;
  std::size_t count_ = 0;
  std::size_t last_end_ = 0;
};

// Advances the cursor to the end of the block's last whole token, or returns false.
[[CASEMILL_AVX512, gnu::flatten]] bool convert_block(std::string_view text,
                                                     KernelCursor<std::uint32_t>& cursor) {
  const std::size_t left = text.size() - cursor.at;
  const char* const start = text.data() + cursor.at;
  Block block;
  if (!block.scan(start, std::min(kKernelBlock, left / kCacheLine * kCacheLine))) return false;
  const auto [fours, step] = block.fours_and_step();
  if (fours > kMaxFours) return false;
  const auto last_window = static_cast<std::ptrdiff_t>(left - kWindow);
  const bool is_converted = fours == 1   ? block.convert<1>(start, last_window, step, cursor.out)
                            : fours == 2 ? block.convert<2>(start, last_window, step, cursor.out)
                                         : block.convert<3>(start, last_window, step, cursor.out);
  if (is_converted) cursor = {cursor.at + block.last_end(), cursor.out + block.count()};
  return is_converted;
}

// Converts lines while no number has more than two digits. Such numbers fit in the byte of their last digit,
// so they need no permutation, and take half the time.
[[CASEMILL_AVX512, gnu::flatten]] void convert_short_numbers(std::string_view text,
                                                             KernelCursor<std::uint32_t>& cursor) {
  static constexpr ByteTable kTens = tabulate([](std::size_t byte) { return byte % 16 * 10; });
  std::size_t at = cursor.at;
  std::uint32_t* out = cursor.out;
  // Each line is looked at with the bytes before and after it. The first byte of all is a separator.
  for (; at + kCacheLine < text.size(); at += kCacheLine) {
    const char* const line = text.data() + at;
    __builtin_prefetch(line + kKernelBlock);
    const __m512i before = load(line - 1);
    const __m512i bytes = load(line);
    const std::uint64_t digits = _mm512_cmpge_epu8_mask(bytes, every_byte('0'));
    const std::uint64_t followed = digits >> 1 | std::uint64_t{!is_space(line[kCacheLine])} << 63;
    const std::uint64_t preceded = digits << 1 | std::uint64_t{!is_space(line[-1])};
    if ((digits & followed & preceded) != 0 || exceeds(invalid_in(bytes), 0)) break;
    const __m512i tens = _mm512_shuffle_epi8(load(kTens.data()), _mm512_subs_epu8(before, every_byte('0')));
    const __m512i values = _mm512_add_epi8(tens, _mm512_sub_epi8(bytes, every_byte('0')));
    const std::uint64_t lasts = digits & ~followed;
    const __m512i numbers = _mm512_mask_compress_epi8(values, lasts, values);
    _mm512_storeu_si512(out, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(numbers)));
    _mm512_storeu_si512(out + kLanes, _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32(numbers, 1)));
    out += std::popcount(lasts);
  }
  // A number that goes on into the next line has not been converted yet.
  while (at > cursor.at && !is_space(text[at])) --at;
  cursor = {at, out};
}

}  // namespace

bool has_avx512_permutations() {
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
         __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
}

KernelCursor<std::uint32_t> convert_with_avx512(std::string_view text, KernelCursor<std::uint32_t> cursor) {
  if (cursor.at < kKernelLookBehind || text.size() < kWindow) return cursor;
  for (bool has_short_numbers = true; text.size() - cursor.at >= kCacheLine;) {
    if (has_short_numbers) convert_short_numbers(text, cursor);
    const KernelCursor<std::uint32_t> start = cursor;
    if (text.size() - cursor.at < kCacheLine || !convert_block(text, cursor)) break;
    has_short_numbers = cursor.at - start.at < 3 * static_cast<std::size_t>(cursor.out - start.out);
  }
  return cursor;
}

}  // namespace casemill::io

#endif
