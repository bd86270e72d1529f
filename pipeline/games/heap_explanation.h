#pragma once

#include <string>

#include "pipeline/problem/game_spec.h"

namespace casemill {

// Describes how the view turns the input's numbers into heaps, in lines of text. Returns "" for no view.
[[nodiscard]] std::string describe_view(const PieceSum& game);

// Returns a name such as "tower 3" or "2 coins on square 5".
[[nodiscard]] std::string name_heap(const PieceSum& game, const solvers::ViewedHeap& heap);

// A callback that visits a position's heaps. It may be called more than once.
using HeapSource = std::function<void(const std::function<void(const solvers::ViewedHeap&)>&)>;

// Explains a position of a built-in rule: the heaps, their values, their XOR, the winner and a winning move.
// Uses constant memory. Throws Failure without a location.
[[nodiscard]] std::string explain_heaps(const RuleGame& spec, const solvers::Game& game,
                                        const HeapSource& for_each_heap);

}  // namespace casemill
