#include "solvers/moves.h"

#include <algorithm>

namespace casemill::solvers {

void for_each_winning_move(const Game& game, std::span<const ViewedHeap> heaps,
                           const std::function<bool(const Move&)>& visit) {
  Tally tally;
  Count larger = 0;
  for (const ViewedHeap& heap : heaps) {
    add_heap(game, heap, tally);
    if (heap.size > 1) larger += heap.copies;
  }
  if (!conclude(game, tally).first_wins) return;

  // A move that leaves no heap above 1 must leave an odd number of ones, not an even one.
  const Grundy goal = game.misere && larger <= 1 ? 1 : 0;
  bool wanted = true;
  for (std::size_t index = 0; index < heaps.size() && wanted; ++index) {
    const Heap size = heaps[index].size;
    if (goal == 1 && larger == 1 && size <= 1) continue;
    game.rule->for_each_move(size, game.rule->value(size) ^ tally.sum ^ goal, [&](const Remains& remains) {
      wanted = visit({index, remains});
      return wanted;
    });
  }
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
