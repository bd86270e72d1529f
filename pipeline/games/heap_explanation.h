#pragma once

#include <string>

#include "pipeline/problem/game_spec.h"

namespace casemill {

// Visits a position's heaps, and may be called again.
using HeapSource = std::function<void(const std::function<void(const solvers::ViewedHeap&)>&)>;

// For a built-in rule: the heaps and their values, their XOR, the winner and a winning move. No heap is held.
// Throws Failure, with no place.
[[nodiscard]] std::string explain_heaps(const RuleGame& spec, const solvers::Game& game,
                                        const HeapSource& for_each_heap);

}  // namespace casemill
