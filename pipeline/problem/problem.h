#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/base/file.h"
#include "pipeline/problem/game_spec.h"
#include "pipeline/problem/layout.h"

namespace casemill {

struct Sample {
  std::string input;
  std::optional<std::string> output;
  std::string place;  // "file:line:column".
};

// Reports something in a problem file that is allowed, but is probably a mistake.
struct ProblemWarning {
  std::string place;  // "file:line:column".
  std::string message;
};

struct Problem {
  std::string name;
  std::string title;
  Layout layout;
  std::optional<GameSpec> game;
  std::vector<Sample> samples;
  Layout gen_layout;  // `layout` with the limits of [gen] applied too.
  std::vector<ProblemWarning> warnings;
};

struct ProblemError : io::LocatedError {
  using LocatedError::LocatedError;
};

inline constexpr std::size_t kLargestProblemFile = std::size_t{1} << 20;

// Parses a problem file without checking its samples. `source` names the file in errors. Throws ProblemError.
[[nodiscard]] Problem parse_problem(std::string text, const std::string& source);

}  // namespace casemill
