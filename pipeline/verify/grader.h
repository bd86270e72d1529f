#pragma once

#include "pipeline/verify/score_sheet.h"

namespace casemill {

// Runs a package's own grader. It reads a line such as "AC 20" for each member of a group, and prints one
// such line. Throws io::Error if it fails.
[[nodiscard]] Grade run_grader(const Program& program, const io::CommandLine& arguments,
                               std::span<const Grade> members, const io::ScratchDirectory& scratch,
                               Slot& slot);

}  // namespace casemill
