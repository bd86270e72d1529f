#pragma once

// Counts and lists the factors of 64-bit values. All functions are thread-safe.

#include <cstdint>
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

}  // namespace casemill::solvers
