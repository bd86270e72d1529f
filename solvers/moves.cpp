#include "solvers/moves.h"

namespace casemill::solvers {

void MoveFinder::add(const ViewedHeap& heap) {
  add_heap(game_, heap, tally_);
  if (heap.size > 1) larger_ += heap.copies;
}

void MoveFinder::for_each_move_in(Heap heap, const MoveResultVisitor& visit) const {
  if (!outcome_from(game_, tally_).first_wins) return;
  // In misère play, a move that leaves no heap above 1 must leave an odd number of ones, not an even one.
  const Grundy goal = game_.misere && larger_ <= 1 ? 1 : 0;
  if (goal == 1 && larger_ == 1 && heap <= 1) return;
  game_.rule->for_each_move(heap, game_.rule->value(heap) ^ tally_.sum ^ goal, visit);
}

void for_each_winning_move(const Game& game, std::span<const ViewedHeap> heaps,
                           const std::function<bool(const Move&)>& visit) {
  MoveFinder finder(game);
  for (const ViewedHeap& heap : heaps) finder.add(heap);
  bool wanted = true;
  for (std::size_t index = 0; index < heaps.size() && wanted; ++index)
    finder.for_each_move_in(heaps[index].size, [&](const MoveResult& remains) {
      return wanted = visit({index, remains});
    });
}

std::optional<Move> first_winning_move(const Game& game, std::span<const ViewedHeap> heaps) {
  std::optional<Move> first;
  for_each_winning_move(game, heaps, [&](const Move& move) {
    first = move;
    return false;
  });
  return first;
}

}  // namespace casemill::solvers
