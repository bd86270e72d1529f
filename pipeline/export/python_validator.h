#pragma once

#include <string>

#include "pipeline/problem/problem.h"

namespace casemill {

// A Python 3 program that reads an input on standard input. It exits with 42 if `validate` would accept that,
// and with 43 if not. It does not play the problem's game.
//
// Throws: io::Error for a pattern that Python would read differently.
[[nodiscard]] std::string python_validator(const Problem& problem);

}  // namespace casemill
