#pragma once

#include <functional>
#include <optional>
#include <span>

#include "solvers/game.h"

namespace casemill::solvers {

struct Move {
  std::size_t heap = 0;  // Its index among the position's heaps.
  MoveResult remains;
};

// Finds winning moves in a position that need not be held in memory: add all its heaps, then ask about each.
// Every member throws HeapError.
class MoveFinder {
 public:
  // `game` must outlive the finder.
  explicit MoveFinder(const Game& game) : game_(game) {}

  void add(const ViewedHeap& heap);
  [[nodiscard]] const PartialSum& tally() const { return tally_; }

  // As for_each_winning_move, for one heap of the position.
  void for_each_move_in(Heap heap, const MoveResultVisitor& visit) const;

 private:
  const Game& game_;
  PartialSum tally_;
  Count larger_ = 0;  // The heaps above 1.
};

// Visits winning moves, lowest heap first and then smallest amount, until `visit` returns false.
// These are all of them for a rule that `lists_moves` under the plain view. For any other game they are
// at least one, if the position is won and has a move.
//
// Throws: HeapError.
void for_each_winning_move(const Game& game, std::span<const ViewedHeap> heaps,
                           const std::function<bool(const Move&)>& visit);

[[nodiscard]] std::optional<Move> first_winning_move(const Game& game, std::span<const ViewedHeap> heaps);

}  // namespace casemill::solvers
