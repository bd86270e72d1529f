#pragma once

#include "pipeline/problem/problem.h"
#include "pipeline/stress/trial.h"

namespace casemill::stress {

// Shows a failing trial to the user: its verdict, its input, both outputs and, for a game, the explanation.
// Long texts are cut short. `problem` may be null.
[[nodiscard]] std::string describe_trial(const Trial& trial, const Problem* problem, const Reading& reading);

// Saves the trial in `directory` under a name that no other input has, and returns the path of its input.
[[nodiscard]] std::string save_among_others(const Trial& trial, const std::string& directory);

}  // namespace casemill::stress
