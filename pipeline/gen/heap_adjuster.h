#pragma once

// Turning random positions, which are almost all wins, into losses.

#include <span>

#include "pipeline/gen/value_drawer.h"
#include "solvers/game.h"

namespace casemill {

// Changes a few of `numbers`, within what `drawer` allows, so that their value equals `before`: that of the
// numbers that precede them, of which there are `index`. It gives up after a bounded search.
//
// Requires: the view folds. Throws solvers::HeapError.
void adjust_to_loss(const solvers::Game& game, std::span<std::uint64_t> numbers, std::uint64_t index,
                    solvers::Grundy before, ValueSampler& sampler, Random& random);

// Distinct squares for the strip view, in random order, and lost if `lost` and one move can make it so.
// Requires: there are enough squares.
void draw_strip(const solvers::Game& game, std::span<std::uint64_t> squares, bool lost, ValueSampler& sampler,
                Random& random);

}  // namespace casemill
