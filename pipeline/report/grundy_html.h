#pragma once

#include <string>

#include "pipeline/result/grundy_table.h"

namespace casemill {

// Returns a self-contained page with no scripts.
[[nodiscard]] std::string to_html(const GrundyTable& table);

}  // namespace casemill
