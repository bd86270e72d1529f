#pragma once

// The stages that solve files with the built-in solver. They differ in where the answers go. The solver and
// the layout must outlive the stages.

#include "pipeline/answers/answer_file.h"
#include "pipeline/answers/saved_failures.h"
#include "pipeline/flow/stages.h"
#include "pipeline/games/file_solver.h"

namespace casemill {

// Returns the settings that the flow graph needs to run this solver.
[[nodiscard]] Stages::Needs solving_needs(const Reading& reading, const CaseSolver& solver);

// Passes all answers to `consume` in file order. Calls to `consume` never overlap.
[[nodiscard]] Stages stream_answers(const Reading& reading, const CaseSolver& solver, TextSink consume);

// Writes each file's answers to its `answer` path.
[[nodiscard]] Stages write_answers(const Reading& reading, const CaseSolver& solver,
                                   const WritePolicy& policy);

// Compares each file's answers with the stored answers. If `saved` is set, saves the first failing case.
[[nodiscard]] Stages check_answers(const Reading& reading, const CaseSolver& solver,
                                   const Comparison& comparison, const SavedFailures* saved);

}  // namespace casemill
