#pragma once

// The text of the lines in [input], before it is compiled. The views point into the problem file's strings.

#include <string_view>
#include <vector>

#include "pipeline/problem/toml_value.h"

namespace casemill {

// Splits at whitespace outside brackets, so that "a[n - 1]" is one field.
[[nodiscard]] std::vector<std::string_view> split_fields(std::string_view line);

[[nodiscard]] inline std::string_view name_in(std::string_view field) {
  return field.substr(0, field.find_first_of("[:"));
}

// The lines of a one_of, as one line that has each of their fields once.
struct MergedLines {
  struct Column {
    std::string_view text;
    const TomlValue* line = nullptr;  // The first that has it.
    std::uint64_t kinds = 0;          // A bit for each line that has it.
  };

  std::vector<std::string_view> tags;  // The first token of each line.
  std::vector<Column> columns;
};

// Throws ProblemError.
[[nodiscard]] MergedLines merge_lines(const TomlValue& one_of);

}  // namespace casemill
