#pragma once

#include <string>

#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/gen/file_plan.h"

namespace casemill {

// Writes one input in the strict form, in pieces of about a megabyte. With a game, about half of its cases
// are lost. The bytes depend on the plan alone. Returns the failure, if any, that kept it from the size of
// its plan. With `formatting_threads`, those call `write`, one at a time.
//
// Requires: `solver` is null without a game, and otherwise wants only winners.
// Throws:   io::Error if no case that it draws meets the limits.
std::string generate_input(const Problem& problem, const CaseSolver* solver, const FilePlan& plan,
                           const TextSink& write, std::size_t formatting_threads = 0);

}  // namespace casemill
