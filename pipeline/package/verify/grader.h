#pragma once

#include "pipeline/package/verify/score_sheet.h"

namespace casemill::package {

// Asks a Kattis grader, which reads a line such as "AC 20" for each member, and prints one. Throws io::Error
// if it fails.
[[nodiscard]] Grade run_grader(const Program& program, const io::CommandLine& arguments,
                               std::span<const Grade> members, const io::ScratchDirectory& scratch,
                               Slot& slot);

}  // namespace casemill::package
