#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pipeline/problem/problem.h"

namespace casemill {

struct BuiltInProblem {
  std::string_view name;
  std::string_view toml;

  // Searches the text, because parsing every file would make listing slow. So a title must have no escapes.
  [[nodiscard]] std::string_view title() const {
    constexpr std::string_view kKey = "title = \"";
    const std::string_view rest = toml.substr(toml.find(kKey) + kKey.size());
    return rest.substr(0, rest.find('"'));
  }
};

[[nodiscard]] std::span<const BuiltInProblem> built_in_problems();

// Throws io::Error for an unknown name, and suggests the nearest one.
[[nodiscard]] const BuiltInProblem& find_built_in(std::string_view name);

// Returns whether this argument of `-p` is a path rather than the name of a built-in problem.
[[nodiscard]] bool is_problem_path(std::string_view name_or_path);

// Loads a built-in problem or a file, without checking its samples. Throws io::Error.
[[nodiscard]] Problem read_problem(const std::string& name_or_path);

}  // namespace casemill
