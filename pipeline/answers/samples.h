#pragma once

#include "pipeline/problem/problem.h"

namespace casemill {

// Reads each sample's input, and solves it if the problem has a game.
// Throws ProblemError for the first that fails.
void check_samples(const Problem& problem);

}  // namespace casemill
