#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/judge/case_index.h"
#include "pipeline/judge/harness.h"

namespace casemill {

// Runs the solution on parts of an input side by side, and joins the outputs.
//
// Returns nothing where the input must be run whole: its cases do not look independent, a part failed, or
// the time is near the limit. A reason that the user should know is added to `notes`.
[[nodiscard]] std::optional<SolutionRun> run_split(Harness& harness, const CaseIndex& index,
                                                   std::vector<std::string>& notes);

}  // namespace casemill
