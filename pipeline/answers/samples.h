#pragma once

#include "pipeline/problem/problem.h"

namespace casemill {

// Checks the game's formula, if any. Then parses each sample and, if there is a game, checks its output.
// Throws ProblemError for the first error.
void check_samples(const Problem& problem);

}  // namespace casemill
