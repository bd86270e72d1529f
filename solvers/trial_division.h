#pragma once

#include <cstdint>

namespace casemill::solvers {

// Trial division starts here; smaller primes divide too often to be worth screening in bulk.
inline constexpr std::uint64_t kFirstScreenedPrime = 257;

// The smallest prime from `low` on that divides n, or 0 if there is none up to `high`. A prime a little
// past `high` may be returned too.
//
// Requires: n has no prime factor below `low`, kFirstScreenedPrime <= low, and high^3 < 2^64.
// Time:     a fraction of a cycle a prime. The first call that needs them sieves the primes.
// Threads:  calls may overlap.
[[nodiscard]] std::uint64_t find_prime_factor(std::uint64_t n, std::uint64_t low, std::uint64_t high);

}  // namespace casemill::solvers
