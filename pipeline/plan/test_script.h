#pragma once

#include "pipeline/judge/run_context.h"
#include "pipeline/package/package.h"

namespace casemill {

// Makes a copy of a package under `folder`, an unused absolute path, and runs its script there. Returns the
// real path of the copy, in which the script may leave any links.
//
// Throws: io::Error, also if the script fails.
[[nodiscard]] std::string run_test_script(const Package& package, const std::string& folder,
                                          RunContext& context, Slot& slot);

}  // namespace casemill
