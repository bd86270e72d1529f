#pragma once

#include <cstdint>

namespace casemill::solvers {

// Bulk trial division starts at this prime. Smaller primes divide too often to be worth screening.
inline constexpr std::uint64_t kFirstScreenedPrime = 257;

// Returns the smallest prime factor of n that is at least `low`, or 0 if there is none up to `high`. It may
// also return a prime slightly above `high`.
//
// Requires: n has no prime factor below `low`, kFirstScreenedPrime <= low, and high^3 < 2^64.
// Time:     less than a cycle per prime. The primes are sieved on first use.
// Threads:  thread-safe.
[[nodiscard]] std::uint64_t find_prime_factor(std::uint64_t n, std::uint64_t low, std::uint64_t high);

}  // namespace casemill::solvers
