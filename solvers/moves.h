#pragma once

#include <functional>
#include <optional>
#include <span>

#include "solvers/game.h"

namespace casemill::solvers {

struct Move {
  std::size_t heap = 0;  // Its index among the position's heaps.
  Remains remains;
};

// Visits winning moves, lowest heap first and then smallest amount, until `visit` returns false.
// These are all of them for a rule that `lists_moves` under the plain view. For any other game they are
// at least one, if the position is won and has a move.
//
// Throws: UnusableHeap.
void for_each_winning_move(const Game& game, std::span<const ViewedHeap> heaps,
                           const std::function<bool(const Move&)>& visit);

[[nodiscard]] std::optional<Move> first_winning_move(const Game& game, std::span<const ViewedHeap> heaps);

}  // namespace casemill::solvers
