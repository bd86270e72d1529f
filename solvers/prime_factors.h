#pragma once

// Counting and listing the factors of 64-bit values. Calls may overlap.

#include <cstdint>
#include <vector>

namespace casemill::solvers {

// The number of prime factors of n, with multiplicity.
//
// Only the count is needed, so n is never split into large primes: once nothing up to its cube root
// divides it, it is a prime or a product of two.
//
// Requires: n >= 1.
// Time:     about a microsecond on average, and under a hundred at worst.
[[nodiscard]] int count_prime_factors(std::uint64_t n);

// Element n is count_prime_factors(n), for 1 <= n < size.
[[nodiscard]] std::vector<std::uint8_t> tabulate_prime_factor_counts(std::size_t size);

// Ascending, with multiplicity. Requires: n >= 1.
[[nodiscard]] std::vector<std::uint64_t> prime_factors_of(std::uint64_t n);

struct Divisor {
  std::uint64_t value = 1;
  int prime_factors = 0;
};

// All divisors of n, largest first. Requires: n >= 1.
[[nodiscard]] std::vector<Divisor> divisors_of(std::uint64_t n);

// Values up to `largest` that catch faulty factoring: primes, their powers, and pseudoprimes.
[[nodiscard]] std::vector<std::uint64_t> factoring_traps(std::uint64_t largest);

}  // namespace casemill::solvers
