#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casemill::io {

using Table = std::vector<std::vector<std::string>>;  // By row.

// The rows as lines, each after `indent`, in columns two spaces apart and with no space at the end.
// `sides` has '<' for each column that is flush left, and '>' for each that is flush right.
//
// Requires: no row has more cells than `sides` has characters.
[[nodiscard]] std::string align_columns(const Table& table, std::string_view sides,
                                        std::string_view indent = "");

}  // namespace casemill::io
