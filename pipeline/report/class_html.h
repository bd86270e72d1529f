#pragma once

#include "pipeline/report/report.h"

namespace casemill {

// Returns the body of `grade`'s page: the table, whose cells lead to each student's groups and tests.
[[nodiscard]] std::string class_html(const Report& report);

}  // namespace casemill
