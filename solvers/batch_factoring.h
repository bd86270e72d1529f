#pragma once

#include <cstdint>
#include <span>

namespace casemill::solvers {

inline constexpr std::size_t kFactoringBatch = 256;

// Sets counts[i] to count_prime_factors(values[i]). Uses SIMD, which pays off from about eight values.
// Thread-safe.
//
// Requires: at most kFactoringBatch values, none of them 0, and as many counts. known[n] is
//           count_prime_factors(n) for each odd n, at least up to 61. A longer table saves primality tests.
void count_prime_factors(std::span<const std::uint32_t> values, std::span<const std::uint8_t> known,
                         std::span<std::uint8_t> counts);

}  // namespace casemill::solvers
