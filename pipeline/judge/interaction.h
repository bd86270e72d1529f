#pragma once

#include "pipeline/judge/judge.h"

namespace casemill {

// A run of a solution, and what the checker or the interactor made of it.
struct JudgedRun {
  RunOutcome outcome;
  CheckerResult decision;  // Accepts if nothing was judged, as after a crash.
};

// The part of run_test for an interactive or multi-pass test. The side that fails first decides the verdict.
// A testlib interactor writes its log to `files.output`, and the log is judged only if there is an answer. An
// output validator leaves that file empty.
//
// Throws: io::Error if the checker or the interactor fails.
[[nodiscard]] JudgedRun run_interaction(const Judge& judge, const Runner& runner, const CheckerFiles& files,
                                        Slot& slot);

}  // namespace casemill
