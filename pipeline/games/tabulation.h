#pragma once

#include <span>
#include <string>

#include "pipeline/problem/problem.h"
#include "pipeline/result/grundy_table.h"

namespace casemill {

// Computes the Grundy values of all pieces whose numbers are at most `upto`. If the game has moves, the
// values come from the moves, and any formula is checked against them. Each setting is "FIELD=VALUE".
//
// Requires: the problem has a game.
// Throws:   Failure without a location, and io::Error.
[[nodiscard]] GrundyTable tabulate(const Problem& problem, std::uint64_t upto,
                                   std::span<const std::string> settings);

}  // namespace casemill
