#pragma once

#include <set>

#include "pipeline/problem/game_spec.h"

namespace casemill {

// Returns the numbers at which a game's moves or formula may change their behaviour: the constants, the
// parameters, and each part that is made of those alone, such as 10**6 or 2 * k + 1. Signs are dropped, and
// so are numbers of 2^62 or more. `parameters` has one row.
[[nodiscard]] std::set<std::uint64_t> constants_of(const GameSpec& spec, const expression::Batch& parameters);

}  // namespace casemill
