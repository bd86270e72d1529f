#pragma once

// Exact functions that games' formulas are written in. Calls may overlap.

#include <cstdint>
#include <vector>

namespace casemill::solvers {

using Wide = unsigned __int128;

// Rounded down.
[[nodiscard]] std::uint64_t square_root(Wide n);

// The Fibonacci numbers, no two of them neighbours, whose sum is n. Ascending. Requires: n <= 2^127.
[[nodiscard]] std::vector<Wide> zeckendorf_terms(Wide n);

// n times the golden ratio, rounded down. Requires: n <= 2^127.
[[nodiscard]] Wide floor_times_phi(Wide n);

// The product in Conway's field of nimbers, whose sum is XOR. Some tens of table lookups.
[[nodiscard]] std::uint64_t nim_product(std::uint64_t a, std::uint64_t b);

}  // namespace casemill::solvers
