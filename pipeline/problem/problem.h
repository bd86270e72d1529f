#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/base/file.h"
#include "pipeline/problem/answer_template.h"
#include "pipeline/problem/layout.h"
#include "solvers/game.h"

namespace casemill {

// A number that is fixed by the problem, or read with each case.
struct Parameter {
  std::uint64_t literal = 1;
  std::optional<FieldId> field;

  [[nodiscard]] std::uint64_t value(std::span<const Integer> values) const {
    return field ? static_cast<std::uint64_t>(values[*field]) : literal;
  }
};

struct GameSpec {
  const solvers::RuleKind* kind = nullptr;
  FieldId heaps = 0;
  solvers::View view = solvers::View::kPlain;
  bool misere = false;

  std::vector<solvers::Heap> set;  // Unless the layout remembers a field for it.
  Parameter min;
  Parameter max;
  std::string code;
  std::uint64_t first_square = 1;
  char letter = 0;
  Parameter copies;

  AnswerTemplate win;
  AnswerTemplate lose;
  std::optional<AnswerTemplate> each_move;

  [[nodiscard]] bool prints(AnswerTemplate::Slot slot) const {
    return win.uses(slot) || lose.uses(slot) || (each_move && each_move->uses(slot));
  }
  // Whether every case's answer has a token.
  [[nodiscard]] bool always_prints() const { return !win.is_blank() && !lose.is_blank(); }
  [[nodiscard]] bool prints_moves() const { return win.uses_move() || each_move; }
};

struct Sample {
  std::string input;
  std::optional<std::string> output;
  std::string place;  // "file:line:column".
};

// Something in a problem file that is allowed, but is unlikely to be meant.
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
  Layout gen_layout;  // The same fields and steps, within the limits of [gen] too.
  std::vector<ProblemWarning> warnings;
};

// A fault in a problem file.
class ProblemError : public io::Error {
 public:
  ProblemError(std::string place, const std::string& cause) : io::Error(cause), place_(std::move(place)) {}
  // "file:line:column".
  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  std::string place_;
};

inline constexpr std::size_t kLargestProblemFile = std::size_t{1} << 20;

// Reads a problem's TOML. `source` names it in errors. Samples are not run here.
// Throws ProblemError.
[[nodiscard]] Problem parse_problem(std::string text, const std::string& source);

}  // namespace casemill
