#pragma once

#include "pipeline/find/workload.h"

namespace casemill {

// Turns the loose files into packages with these rules, so that the workload is a list of problems. The tests
// of one folder make one problem, together with those in the folders beneath it. A folder with a name such as
// "tests", "secret" or "subtask2" belongs to the folder above it.
//
// Returns the name of each package, in their new order. Throws io::Error if two have the same name.
[[nodiscard]] std::vector<std::string> arrange_problems(Workload& workload, const Rules& rules);

}  // namespace casemill
