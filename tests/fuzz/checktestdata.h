#pragma once

// Properties of the Checktestdata interpreter. The bytes are a script, a line "===", and its data.

#include <string>
#include <vector>

namespace casemill::testing {

// A script is refused or runs to an end, every fault has a place that exists, and the shortcuts for machine
// integers change nothing.
void check_checktestdata(const std::string& bytes);

std::vector<std::string> checktestdata_seeds();

}  // namespace casemill::testing
