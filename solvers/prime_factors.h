#pragma once

// Primality and factors of 64-bit values. All functions are thread-safe.

#include <cstdint>
#include <span>
#include <vector>

namespace casemill::solvers {

// Returns the number of prime factors of n, with multiplicity. It never has to split n into large primes: a
// number with no factor up to its cube root is a prime or a product of two primes.
//
// Requires: n >= 1.
// Time:     about a microsecond on average, and under a hundred at worst.
[[nodiscard]] int count_prime_factors(std::uint64_t n);

// Element n is count_prime_factors(n), for 1 <= n < size.
[[nodiscard]] std::vector<std::uint8_t> tabulate_prime_factor_counts(std::size_t size);

// Returns the prime factors in ascending order, with multiplicity. Requires: n >= 1.
[[nodiscard]] std::vector<std::uint64_t> prime_factors_of(std::uint64_t n);

struct Divisor {
  std::uint64_t value = 1;
  int prime_factors = 0;
};

// Returns all divisors of n, largest first. Requires: n >= 1.
[[nodiscard]] std::vector<Divisor> divisors_of(std::uint64_t n);

// Returns values up to `largest` that expose bugs in factoring code: primes, prime powers and pseudoprimes.
[[nodiscard]] std::vector<std::uint64_t> factoring_traps(std::uint64_t largest);

// The Baillie-PSW test. It is exact here, because no composite below 2^64 passes it.
//
// Time: O(log n) multiplications.
[[nodiscard]] bool is_prime(std::uint64_t n);

// Returns a divisor of n other than 1 and n, found by Pollard's rho.
//
// Requires: n is odd and composite.
// Time:     about n^(1/4) multiplications.
[[nodiscard]] std::uint64_t find_divisor(std::uint64_t n);

// Bulk trial division starts at this prime. Smaller primes divide too often to be worth screening.
inline constexpr std::uint64_t kFirstScreenedPrime = 257;

// Returns the smallest prime factor of n that is at least `low`, or 0 if there is none up to `high`. It may
// also return a prime slightly above `high`.
//
// Requires: n has no prime factor below `low`, kFirstScreenedPrime <= low, and high^3 < 2^64.
// Time:     less than a cycle per prime. The primes are sieved on first use.
[[nodiscard]] std::uint64_t find_prime_factor(std::uint64_t n, std::uint64_t low, std::uint64_t high);

inline constexpr std::size_t kFactoringBatch = 256;

// Sets counts[i] to count_prime_factors(values[i]). Uses SIMD, which pays off from about eight values.
//
// Requires: at most kFactoringBatch values, none of them 0, and as many counts. known[n] is
//           count_prime_factors(n) for each odd n, at least up to 61. A longer table saves primality tests.
void count_prime_factors(std::span<const std::uint32_t> values, std::span<const std::uint8_t> known,
                         std::span<std::uint8_t> counts);

}  // namespace casemill::solvers
