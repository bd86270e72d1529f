// Branches on the length of random numbers are mispredicted often. So a batch is first printed at a fixed
// width with SIMD, and then each number is copied without its leading zeros.
#include "pipeline/gen/decimal_digits.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>

#include "solvers/vectorised.h"

namespace casemill {
namespace {

constexpr std::size_t kPrintedAtOnce = 256;

// A padded number is twelve digits and the separator, stored in four 32-bit words.
constexpr std::size_t kPaddedDigits = 12;
constexpr std::size_t kPaddedWords = 4;

// Returns four ASCII digits, the most significant first in memory. Requires: number < 10'000.
std::uint32_t four_digits(std::uint32_t number) {
  static_assert(std::endian::native == std::endian::little);
  const std::uint32_t hundreds = number * 5243 >> 19;
  const std::uint32_t twos = hundreds | (number - 100 * hundreds) << 16;
  const std::uint32_t tens = (twos * 103 >> 10) & 0x000f'000f;
  return tens | (twos - 10 * tens) << 8 | 0x3030'3030;
}

// Requires: every number fits in 32 bits.
CASEMILL_VECTORISED void print_padded(std::span<const std::uint64_t> numbers, std::uint32_t separator,
                                      std::uint32_t* __restrict words, std::uint32_t* __restrict lengths) {
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    const auto number = static_cast<std::uint32_t>(numbers[place]);
    words[kPaddedWords * place] = four_digits(number / 100'000'000);
    words[kPaddedWords * place + 1] = four_digits(number % 100'000'000 / 10'000);
    words[kPaddedWords * place + 2] = four_digits(number % 10'000);
    words[kPaddedWords * place + 3] = separator;
    std::uint32_t length = 1;
    for (std::uint64_t power = 10; power <= UINT32_MAX; power *= 10)
      length += number >= static_cast<std::uint32_t>(power) ? 1 : 0;
    lengths[place] = length;
  }
}

// Writes a separator after every number.
char* put_batch(char* out, std::span<const std::uint64_t> numbers, char separator) {
  if (std::reduce(numbers.begin(), numbers.end(), std::uint64_t{0}, std::bit_or{}) > UINT32_MAX) {
    for (const std::uint64_t number : numbers) {
      out = fmt::format_to(out, FMT_COMPILE("{}"), number);
      *out++ = separator;
    }
    return out;
  }
  std::array<std::uint32_t, (kPrintedAtOnce + 1) * kPaddedWords> words;  // The last copy reads extra.
  std::array<std::uint32_t, kPrintedAtOnce> lengths;
  print_padded(numbers, static_cast<std::uint8_t>(separator), words.data(), lengths.data());
  constexpr std::size_t kPaddedBytes = kPaddedWords * sizeof words[0];
  const char* padded = reinterpret_cast<const char*>(words.data());
  for (const std::uint32_t length : std::span(lengths).first(numbers.size())) {
    std::memcpy(out, padded + kPaddedDigits - length, kPaddedBytes);
    out += length + 1;
    padded += kPaddedBytes;
  }
  return out;
}

}  // namespace

char* put_decimals(char* out, std::span<const std::uint64_t> numbers, char separator) {
  for (std::size_t first = 0; first < numbers.size(); first += kPrintedAtOnce)
    out = put_batch(out, numbers.subspan(first, std::min(kPrintedAtOnce, numbers.size() - first)), separator);
  return out - 1;
}

}  // namespace casemill
