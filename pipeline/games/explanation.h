#pragma once

#include <string>

#include "pipeline/cases/walker.h"
#include "pipeline/problem/problem.h"

namespace casemill {

// Explains one case's answer to the user: its heaps, their Grundy values, their XOR, the winner and a winning
// move. Reads the input only up to that case. `position` selects a query, or a value of `each`.
//
// Requires: the problem has a game.
// Throws:   Failure and io::Error.
[[nodiscard]] std::string explain_case(const Problem& problem, io::File input, const Reading& reading,
                                       std::uint64_t case_number, std::uint64_t position = 1);

}  // namespace casemill
