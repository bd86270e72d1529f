#pragma once

#include <cstdint>
#include <span>

#include "solvers/game.h"

namespace casemill::solvers {

// A list within an array of numbers.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

// Solves many lists, as solve_list would. Short lists of Nim take a fixed number of vector steps each,
// since a loop of unpredictable length costs more in missed branches than in work.
//
// Requires: outcomes.size() >= lists.size(), and what solve_list requires.
// Returns:  the number of lists solved, which is all unless one holds a heap that has no value.
template <class T>
[[nodiscard]] std::size_t solve_lists(const Game& game, std::span<const T> numbers,
                                      std::span<const Slice> lists, std::span<Outcome> outcomes);

}  // namespace casemill::solvers
