#pragma once

#include <string>
#include <string_view>

#include "pipeline/report/report.h"

namespace casemill {

// Returns the body of `verify`'s page: an overview of the contest, then each package and its submissions.
[[nodiscard]] std::string packages_html(const Report& report);

// Returns the extra style sheet that packages_html needs.
[[nodiscard]] std::string_view packages_style();

}  // namespace casemill
