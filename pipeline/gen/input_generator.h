#pragma once

#include <string>

#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/gen/file_plan.h"

namespace casemill {

// The conditions rule out the shape that a plan promises.
class ShapeRuledOut : public io::Error {
 public:
  using io::Error::Error;
};

// Writes one input in the strict form, in pieces of about a megabyte. With a game, about half of the cases
// are losses. The bytes depend only on the plan. If the file came out smaller than planned, returns the
// reason. With `formatting_threads`, those threads call `write`, one at a time.
//
// Requires: `solver` is null without a game, and otherwise has Detail::kWinnerOnly.
// Throws:   ShapeRuledOut or another io::Error if no generated case is valid. Some text may have been
// written.
std::string generate_input(const Problem& problem, const CaseSolver* solver, const FilePlan& plan,
                           const TextSink& write, std::size_t formatting_threads = 0);

}  // namespace casemill
