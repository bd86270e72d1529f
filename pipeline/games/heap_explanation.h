#pragma once

#include <string>

#include "pipeline/problem/game_spec.h"

namespace casemill {

// How the input's numbers become heaps, in whole lines.
[[nodiscard]] std::string describe_view(const PieceSum& game);

// "tower 3", "2 coins on square 5".
[[nodiscard]] std::string name_heap(const PieceSum& game, const solvers::ViewedHeap& heap);

// Visits a position's heaps, and may be called again.
using HeapSource = std::function<void(const std::function<void(const solvers::ViewedHeap&)>&)>;

// For a built-in rule: the heaps and their values, their XOR, the winner and a winning move. No heap is held.
// Throws Failure, with no place.
[[nodiscard]] std::string explain_heaps(const RuleGame& spec, const solvers::Game& game,
                                        const HeapSource& for_each_heap);

}  // namespace casemill
