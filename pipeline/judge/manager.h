#pragma once

#include "pipeline/judge/interaction.h"

namespace casemill {

// Runs a solution once beside the manager of a communication task. As on CMS, a failure of the solution
// decides before the manager's verdict does, unless the solution has only lost its pipe.
//
// Throws: io::Error if the manager fails.
[[nodiscard]] JudgedRun run_with_manager(const Judge& judge, const Runner& runner, const std::string& input,
                                         Slot& slot);

}  // namespace casemill
