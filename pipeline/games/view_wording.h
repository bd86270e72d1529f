#pragma once

// Heaps and moves in a problem's own terms.

#include <string>

#include "pipeline/problem/problem.h"

namespace casemill {

// How the input's numbers become heaps, in whole lines.
[[nodiscard]] std::string describe_view(const PieceSum& game);

// "tower 3", "2 coins on square 5".
[[nodiscard]] std::string name_heap(const PieceSum& game, const solvers::ViewedHeap& heap);

// "slide a coin from square 5 to 2".
[[nodiscard]] std::string describe_move(const PieceSum& game, const solvers::ViewedHeap& heap,
                                        const solvers::Remains& remains);

}  // namespace casemill
