#include "solvers/prime_factors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "solvers/modular.h"
#include "solvers/number_theory.h"

namespace casemill::solvers {
namespace {

// An odd p divides n if and only if n * p^-1 mod 2^64 is at most 2^64 / p. That product is then the quotient.
struct SmallPrime {
  std::uint64_t inverse = 0;
  std::uint64_t largest_quotient = 0;
};

constexpr auto kSmallPrimes = [] {
  std::array<SmallPrime, 53> primes;
  std::size_t found = 0;
  for (std::uint64_t odd = 3; odd < kFirstScreenedPrime; odd += 2) {
    std::uint64_t divisor = 3;
    while (odd % divisor != 0) divisor += 2;
    if (divisor == odd) primes.at(found++) = {inverse_of(odd), UINT64_MAX / odd};
  }
  return primes;
}();
static_assert(kSmallPrimes.back().inverse != 0);

// A primality test costs about as much as trial division by the primes up to this bound.
constexpr std::uint64_t kScreenedBeforeTesting = 1 << 14;

// Returns a close upper bound on the integer cube root of n. std::cbrt takes several times as long.
std::uint64_t cube_root_bound(std::uint64_t n) {
  constexpr std::uint64_t kLargestCubeRoot = 2'642'245;  // For any 64-bit number.
  // A double's bits approximate its logarithm, which gives a first guess. A Newton step never ends too low.
  constexpr auto kOne = std::bit_cast<std::uint64_t>(1.0);
  const auto cube = static_cast<double>(n);
  const auto guess = std::bit_cast<double>((std::bit_cast<std::uint64_t>(cube) - kOne) / 3 + kOne);
  const double root = (2 * guess + cube / (guess * guess)) / 3;
  return std::min(static_cast<std::uint64_t>(root) + 1, kLargestCubeRoot);
}

// Requires: n has no prime factor below kFirstScreenedPrime.
int count_large_factors(std::uint64_t n) {
  int count = 0;
  std::uint64_t low = kFirstScreenedPrime;
  while (n >= low * low) {
    const std::uint64_t root = cube_root_bound(n);
    std::uint64_t prime = find_prime_factor(n, low, std::min(root, kScreenedBeforeTesting));
    if (prime == 0) {
      if (is_prime(n)) break;
      prime = find_prime_factor(n, std::max(low, kScreenedBeforeTesting), root);
      if (prime == 0) return count + 2;
    }
    n /= prime;
    low = prime;
    ++count;
  }
  return n > 1 ? count + 1 : count;
}

std::uint64_t prime_at_most(std::uint64_t n) {
  while (n > 2 && !is_prime(n)) --n;
  return n;
}

std::uint64_t cube_root(std::uint64_t n) {
  auto root = static_cast<std::uint64_t>(std::cbrt(static_cast<double>(n))) + 1;
  while (Wide{root} * root * root > n) --root;
  return root;
}

}  // namespace

int count_prime_factors(std::uint64_t n) {
  int count = std::countr_zero(n);
  n >>= count;
  for (const SmallPrime& prime : kSmallPrimes) {
    for (; n * prime.inverse <= prime.largest_quotient; ++count) n *= prime.inverse;
  }
  return count + count_large_factors(n);
}

std::vector<std::uint8_t> tabulate_prime_factor_counts(std::size_t size) {
  std::vector<std::uint8_t> counts(size);
  // Sieve one prime factor of each odd number. The count for n is then 1 more than for n over that factor.
  std::vector<std::uint16_t> factor(size / 2);
  for (std::size_t p = 3; p * p < size; p += 2) {
    if (factor[p / 2] != 0) continue;
    for (std::size_t half = p * p / 2; half < factor.size(); half += p)
      factor[half] = static_cast<std::uint16_t>(p);
  }
  for (std::uint32_t n = 2; n < size; ++n) {
    const std::uint32_t prime = n % 2 == 0 ? 2 : factor[n / 2];
    counts[n] = counts[n / (prime == 0 ? n : prime)] + 1;
  }
  return counts;
}

std::vector<std::uint64_t> prime_factors_of(std::uint64_t n) {
  std::vector<std::uint64_t> primes;
  for (std::vector pending{n}; !pending.empty();) {
    const std::uint64_t next = pending.back();
    pending.pop_back();
    if (is_prime(next)) {
      primes.push_back(next);
    } else if (next > 1) {
      const std::uint64_t divisor = next % 2 == 0 ? 2 : find_divisor(next);
      pending.insert(pending.end(), {divisor, next / divisor});
    }
  }
  std::ranges::sort(primes);
  return primes;
}

std::vector<Divisor> divisors_of(std::uint64_t n) {
  const std::vector<std::uint64_t> primes = prime_factors_of(n);
  std::vector<Divisor> divisors(1);
  std::size_t newest = 0;
  for (std::size_t i = 0; i < primes.size(); ++i) {
    // A repeated prime multiplies only the divisors that its previous copy added.
    const std::size_t from = i > 0 && primes[i] == primes[i - 1] ? newest : 0;
    newest = divisors.size();
    for (std::size_t j = from; j < newest; ++j) {
      divisors.push_back({divisors[j].value * primes[i], divisors[j].prime_factors + 1});
    }
  }
  std::ranges::sort(divisors, std::greater{}, &Divisor::value);
  return divisors;
}

std::vector<std::uint64_t> factoring_traps(std::uint64_t largest) {
  // Carmichael numbers, and strong pseudoprimes to the first primes.
  std::vector<std::uint64_t> traps{1,      561,       1105,          2047,
                                   41'041, 1'373'653, 3'215'031'751, 3'825'123'056'546'413'051};
  for (const std::uint64_t prime : {2, 3, 5, 7, 31}) {
    for (unsigned __int128 power = prime; power <= largest; power *= prime) {
      traps.push_back(static_cast<std::uint64_t>(power));
    }
  }
  const std::uint64_t p = prime_at_most(square_root(largest));
  const std::uint64_t q = prime_at_most(cube_root(largest));
  traps.insert(traps.end(), {prime_at_most(largest), 2 * prime_at_most(largest / 2), p * p, q * q * q});
  if (p > 2) traps.push_back(p * prime_at_most(p - 1));
  std::erase_if(traps, [&](std::uint64_t trap) { return trap == 0 || trap > largest; });
  return traps;
}

}  // namespace casemill::solvers
