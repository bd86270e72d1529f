#pragma once

#include <string>
#include <string_view>

#include "pipeline/report/report.h"

namespace casemill {

// Returns the body of `verify`'s page: an overview of the contest, then each package and its submissions.
[[nodiscard]] std::string packages_html(const Report& report);

}  // namespace casemill
