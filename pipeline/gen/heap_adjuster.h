#pragma once

// Turns random positions of a built-in rule, which are almost always wins, into losses.

#include <span>

#include "pipeline/gen/value_sampler.h"
#include "solvers/game.h"

namespace casemill {

// Changes a few of `numbers`, within the sampler's range, so that the whole list has the Grundy value 0.
// `index` numbers precede them, and their value is `before`. Gives up after a bounded search.
//
// Requires: solvers::fold supports the view. Throws solvers::HeapError.
void adjust_to_loss(const solvers::Game& game, std::span<std::uint64_t> numbers, std::uint64_t index,
                    solvers::Grundy before, ValueSampler& sampler, Random& random);

// Draws distinct squares for the strip view, in random order. If `lost` is true, makes a winning move, if
// there is one within range, so that the position is a loss. Requires: there are enough squares.
void draw_strip(const solvers::Game& game, std::span<std::uint64_t> squares, bool lost, ValueSampler& sampler,
                Random& random);

}  // namespace casemill
