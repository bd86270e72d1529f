#pragma once

// Vectorised reductions over a list. T is std::uint32_t or std::uint64_t. All take linear time, keep no
// state and read nothing outside the span.

#include <array>
#include <cstdint>
#include <span>

namespace casemill::solvers {

// Element b is the number of values that have bit b set.
using BitCounts = std::array<std::uint64_t, 64>;

struct Extent {
  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  unsigned __int128 sum = 0;
};

template <class T>
[[nodiscard]] std::uint64_t xor_of(std::span<const T> values);

// Returns the XOR of values[0], values[2], values[4], ...
template <class T>
[[nodiscard]] std::uint64_t xor_of_alternate(std::span<const T> values);

// Returns the XOR of `first + i` over every i for which values[i] is odd.
template <class T>
[[nodiscard]] std::uint64_t xor_of_odd_places(std::span<const T> values, std::uint64_t first);

template <class T>
[[nodiscard]] std::uint64_t count_with_bit(std::span<const T> values, int bit);

template <class T>
void add_bit_counts(std::span<const T> values, BitCounts& counts);

// Whether every value is from 1 to `end` - 1. Requires: `end` is a power of two.
template <class T>
[[nodiscard]] bool are_all_within(std::span<const T> values, std::uint64_t end);

// Requires: fewer than 2^32 values.
template <class T>
[[nodiscard]] Extent extent_of(std::span<const T> values);

}  // namespace casemill::solvers
