#pragma once

// Properties of the readers of packages. The bytes are the name of a file of settings, a line end, and its
// text.

#include <string>
#include <vector>

namespace casemill::testing {

// A package is refused with a message, or read into one whose paths stay inside and whose indices are in
// range.
void check_package_settings(const std::string& bytes);

std::vector<std::string> package_settings_seeds();

}  // namespace casemill::testing
