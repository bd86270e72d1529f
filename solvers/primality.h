#pragma once

#include <cstdint>

namespace casemill::solvers {

// The Baillie-PSW test. It is exact here, because no composite below 2^64 passes it.
//
// Time:    O(log n) multiplications.
// Threads: keeps no state.
[[nodiscard]] bool is_prime(std::uint64_t n);

// Returns a divisor of n other than 1 and n, found by Pollard's rho.
//
// Requires: n is odd and composite.
// Time:     about n^(1/4) multiplications.
[[nodiscard]] std::uint64_t find_divisor(std::uint64_t n);

}  // namespace casemill::solvers
