#pragma once

#include <cstdint>
#include <span>

#include "solvers/game.h"

namespace casemill::solvers {

// A list within an array of numbers. It has no defaults, so that a large buffer of them is never zero-filled.
struct Slice {
  std::uint32_t first;
  std::uint32_t size;
};

// Calls solve_list for many lists. Short Nim lists take a fixed number of SIMD steps, because the
// mispredicted branches of a loop of varying length would cost more than the work.
//
// Requires: the lists are in order, outcomes.size() >= lists.size(), and the preconditions of solve_list.
// Returns:  the number of lists solved. It stops at a list with a heap that has no value.
template <class T>
[[nodiscard]] std::size_t solve_lists(const Game& game, std::span<const T> numbers,
                                      std::span<const Slice> lists, std::span<Outcome> outcomes);

}  // namespace casemill::solvers
