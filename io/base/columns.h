#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casemill::io {

using Table = std::vector<std::vector<std::string>>;  // A list of rows.

// Formats each row as a line that starts with `indent`, with columns two spaces apart. `sides` has '<' for
// each left-aligned column and '>' for each right-aligned column.
//
// Requires: no row has more cells than `sides` has characters.
[[nodiscard]] std::string align_columns(const Table& table, std::string_view sides,
                                        std::string_view indent = "");

}  // namespace casemill::io
