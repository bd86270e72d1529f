#pragma once

#include <string>
#include <vector>

#include "pipeline/problem/problem.h"

namespace casemill::testing {

// A problem file, which may well be refused. Limits are narrow and near 0, which is where cases turn into
// terminators, lists come out empty and totals bite.
[[nodiscard]] std::string random_problem(std::uint64_t seed);

// Those that gen would write. It refuses the rest with an error.
[[nodiscard]] std::vector<std::string> generated_inputs(const Problem& problem, std::uint64_t seed);

}  // namespace casemill::testing
