// An odd p divides n if and only if n * p^-1 mod 2^64 is at most 2^64 / p. For p above 256, the top 16 bits
// of that product rule out almost every prime. They take seven 16-bit multiplications, which SIMD does for 16
// or 32 primes at once. Only the few primes that pass this screen are tested by division.
#include "solvers/prime_factors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "solvers/modular.h"
#include "solvers/vectorised.h"

namespace casemill::solvers {
namespace {

constexpr std::size_t kBlockPrimes = 256;
// The screen omits the low columns of the product, whose carries add up to less than this.
constexpr std::uint16_t kLostCarry = 6;

struct alignas(64) InverseBlock {
  std::array<std::array<std::uint16_t, kBlockPrimes>, 4> limbs;
};

// Primes in blocks. The last block is padded with copies of the last prime.
struct PrimeTable {
  std::vector<InverseBlock> inverses;
  std::vector<std::uint32_t> firsts;
  std::vector<std::uint32_t> primes;
};

PrimeTable sieve(std::uint32_t low, std::uint32_t high) {
  std::vector<std::uint8_t> composite(high / 2 + 1);
  for (std::uint32_t p = 3; p * p <= high; p += 2) {
    if (composite[p / 2] != 0) continue;
    for (std::size_t half = p * p / 2; half < composite.size(); half += p) composite[half] = 1;
  }
  PrimeTable table;
  table.primes.resize((high - low) / 2 + 1);
  std::size_t found = 0;
  for (std::uint32_t odd = low | 1; odd <= high; odd += 2) {
    table.primes[found] = odd;
    found += 1 - composite[odd / 2];
  }
  table.primes.resize(found);
  table.inverses.resize((found + kBlockPrimes - 1) / kBlockPrimes);
  table.primes.resize(table.inverses.size() * kBlockPrimes, table.primes.back());
  table.primes.shrink_to_fit();
  for (std::size_t i = 0; i < table.primes.size(); ++i) {
    if (i % kBlockPrimes == 0) table.firsts.push_back(table.primes[i]);
    const std::uint64_t inverse = inverse_of(table.primes[i]);
    for (int limb = 0; limb < 4; ++limb) {
      table.inverses[i / kBlockPrimes].limbs[limb][i % kBlockPrimes] =
          static_cast<std::uint16_t>(inverse >> (16 * limb));
    }
  }
  return table;
}

std::uint16_t low_half(std::uint16_t a, std::uint16_t b) {
  return static_cast<std::uint16_t>(unsigned{a} * b);
}
std::uint16_t high_half(std::uint16_t a, std::uint16_t b) {
  return static_cast<std::uint16_t>(unsigned{a} * b >> 16);
}

CASEMILL_WIDELY_VECTORISED std::uint64_t search(const PrimeTable& table,
                                                std::span<const std::uint16_t, 4> limbs, std::uint64_t n,
                                                std::uint64_t low, std::uint64_t high) {
  const std::array x{limbs[0], limbs[1], limbs[2], limbs[3]};
  const auto after_low = std::ranges::upper_bound(table.firsts, low) - table.firsts.begin();
  for (std::size_t block = std::max<std::ptrdiff_t>(after_low, 1) - 1;
       block < table.firsts.size() && table.firsts[block] <= high; ++block) {
    const auto& y = table.inverses[block].limbs;
    std::array<std::uint16_t, kBlockPrimes> tops;
    std::uint16_t least = UINT16_MAX;
    for (std::size_t i = 0; i < kBlockPrimes; ++i) {
      tops[i] = static_cast<std::uint16_t>(kLostCarry + low_half(x[0], y[3][i]) + low_half(x[1], y[2][i]) +
                                           low_half(x[2], y[1][i]) + low_half(x[3], y[0][i]) +
                                           high_half(x[0], y[2][i]) + high_half(x[1], y[1][i]) +
                                           high_half(x[2], y[0][i]));
      least = std::min(least, tops[i]);
    }
    const auto bound = static_cast<std::uint16_t>((1U << 16) / table.firsts[block] + kLostCarry);
    if (least > bound) continue;
    // Store the results as bytes, so that memchr can find the primes that passed.
    std::array<char, kBlockPrimes> flags;
    for (std::size_t i = 0; i < kBlockPrimes; ++i) flags[i] = tops[i] <= bound ? 1 : 0;
    const std::string_view passed(flags.data(), flags.size());
    for (std::size_t i = passed.find(1); i != std::string_view::npos; i = passed.find(1, i + 1)) {
      const std::uint64_t prime = table.primes[block * kBlockPrimes + i];
      if (n % prime == 0) return prime;
    }
  }
  return 0;
}

// Each table is sieved on first use, so that small inputs do not pay for large primes.
template <std::uint32_t kLow, std::uint32_t kHigh>
std::uint64_t search_between(std::uint64_t n, std::uint64_t low, std::uint64_t high) {
  if (high < kLow || low > kHigh) return 0;
  static const PrimeTable table = sieve(kLow, kHigh);
  return search(table, std::bit_cast<std::array<std::uint16_t, 4>>(n), n, low, high);
}

}  // namespace

std::uint64_t find_prime_factor(std::uint64_t n, std::uint64_t low, std::uint64_t high) {
  constexpr std::uint32_t kCubeRootOfRange = 2'642'246;
  if (const auto prime = search_between<kFirstScreenedPrime, 1 << 16>(n, low, high)) return prime;
  if (const auto prime = search_between<1 << 16, 1 << 20>(n, low, high)) return prime;
  return search_between<1 << 20, kCubeRootOfRange>(n, low, high);
}

}  // namespace casemill::solvers
