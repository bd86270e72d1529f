#pragma once

// The stages that answer files with the built-in solver. They differ in where the answers go.

#include "pipeline/answers/answer_file.h"
#include "pipeline/answers/saved_failures.h"
#include "pipeline/flow/stages.h"
#include "pipeline/games/file_solver.h"

namespace casemill {

// What solving with this solver needs of the graph.
[[nodiscard]] Stages::Needs solving_needs(const Reading& reading, const CaseSolver& solver);

// In each of these, the solver and the layout must outlive the stages.

// Passes all answers to `consume`, one call at a time, file after file.
[[nodiscard]] Stages stream_answers(const Reading& reading, const CaseSolver& solver, TextSink consume);

// Writes each file's answers to its `answer` path.
[[nodiscard]] Stages write_answers(const Reading& reading, const CaseSolver& solver,
                                   const WritePolicy& policy);

// Compares each file's answers with its stored ones. `saved`, unless null, gets each first failing case.
[[nodiscard]] Stages check_answers(const Reading& reading, const CaseSolver& solver,
                                   const Comparison& comparison, const SavedFailures* saved);

}  // namespace casemill
