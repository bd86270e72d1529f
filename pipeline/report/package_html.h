#pragma once

#include <string>
#include <string_view>

#include "pipeline/report/report.h"

namespace casemill {

// The part of the page that is on packages: the contest at a glance, and then each with its table.
[[nodiscard]] std::string packages_html(const Report& report);

// The style sheet for that, which follows the page's own.
[[nodiscard]] std::string_view packages_style();

}  // namespace casemill
