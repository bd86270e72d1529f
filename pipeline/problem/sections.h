#pragma once

// The loaders of a problem file's sections. All throw ProblemError.

#include "pipeline/problem/problem.h"
#include "pipeline/problem/toml_value.h"

namespace casemill {

[[nodiscard]] Layout load_input(const TomlValue& input);
void load_limits(const TomlValue& limits, Layout& layout);
[[nodiscard]] GameSpec load_game(const TomlValue& game, const TomlValue& answer, Layout& layout);

// The field of that name, or an error at `place` with the nearest one.
[[nodiscard]] FieldId find_field(const Layout& layout, std::string_view name, const TomlValue& place);

// An expression that may name the single integers among the first `earlier` fields that are in scope
// within `repeats`.
[[nodiscard]] Expression load_expression(const Layout& layout, std::string_view text, std::size_t earlier,
                                         const std::vector<std::size_t>& repeats, const TomlValue& place);

}  // namespace casemill
