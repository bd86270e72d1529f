#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/problem/problem.h"

namespace casemill::testing {

// Returns a random problem file, which may be invalid. Limits are narrow and near 0, so that cases look like
// terminators, lists are empty and totals are reached.
[[nodiscard]] std::string random_problem(std::uint64_t seed);
// Loads that file, or returns nothing if it is invalid.
[[nodiscard]] std::optional<Problem> load_random_problem(std::uint64_t seed);

// The inputs that gen would write, up to the first that it refuses to make.
[[nodiscard]] std::vector<std::string> generated_inputs(const Problem& problem, std::uint64_t seed);

}  // namespace casemill::testing
