#pragma once

#include <functional>
#include <optional>
#include <span>

#include "solvers/game.h"

namespace casemill::solvers {

struct Move {
  std::size_t heap = 0;  // An index into the position's heaps.
  MoveResult remains;
};

// Finds winning moves without storing the position: add all its heaps, and then query each heap. Every member
// throws HeapError.
class MoveFinder {
 public:
  // `game` must outlive the finder.
  explicit MoveFinder(const Game& game) : game_(game) {}

  void add(const ViewedHeap& heap);
  [[nodiscard]] const PartialSum& tally() const { return tally_; }

  // Visits the winning moves in one heap of the position. See for_each_winning_move.
  void for_each_move_in(Heap heap, const MoveResultVisitor& visit) const;

 private:
  const Game& game_;
  PartialSum tally_;
  Count larger_ = 0;  // The number of heaps above 1.
};

// Visits winning moves, ordered by heap and then by amount taken, until `visit` returns false. With the plain
// view and a rule that has `lists_moves`, it visits every winning move. Otherwise it visits at least one, if
// any exists. Throws HeapError.
void for_each_winning_move(const Game& game, std::span<const ViewedHeap> heaps,
                           const std::function<bool(const Move&)>& visit);

[[nodiscard]] std::optional<Move> first_winning_move(const Game& game, std::span<const ViewedHeap> heaps);

}  // namespace casemill::solvers
