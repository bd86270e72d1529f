#pragma once

// Exact integer functions that the formulas of games can call. All are thread-safe.

#include <cstdint>
#include <vector>

namespace casemill::solvers {

using Wide = unsigned __int128;

// Rounds down.
[[nodiscard]] std::uint64_t square_root(Wide n);

// Returns the non-consecutive Fibonacci numbers whose sum is n, ascending. Requires: n <= 2^127.
[[nodiscard]] std::vector<Wide> zeckendorf_terms(Wide n);

// Returns n times the golden ratio, rounded down. Requires: n <= 2^127.
[[nodiscard]] Wide floor_times_phi(Wide n);

// Returns the product in Conway's field of nimbers, where addition is XOR. Takes tens of table lookups.
[[nodiscard]] std::uint64_t nim_product(std::uint64_t a, std::uint64_t b);

}  // namespace casemill::solvers
