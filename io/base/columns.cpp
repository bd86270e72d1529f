#include "io/base/columns.h"

#include <algorithm>

namespace casemill::io {

std::string align_columns(const Table& table, std::string_view sides, std::string_view indent) {
  std::vector<std::size_t> widths(sides.size());
  for (const auto& row : table) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - row[column].size(), ' ');
      text += (sides[column] == '<' ? row[column] + padding : padding + row[column]) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace casemill::io
