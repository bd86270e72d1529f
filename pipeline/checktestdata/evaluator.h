#pragma once

#include <string>
#include <vector>

#include "pipeline/checktestdata/reader.h"
#include "pipeline/checktestdata/variable.h"

namespace casemill::ctd {

// Holds the variables of one check, and evaluates expressions. Members call fail_script on an error in the
// script, such as an unset variable.
class Evaluator {
 public:
  // `syntax`, `reader` and `budget` must outlive the evaluator.
  Evaluator(const Syntax& syntax, const Reader& reader, Budget& budget, bool uses_fast_paths);

  // The fast path of value(). Returns kNotInt64 unless every intermediate result is a 64-bit integer. It
  // never fails, and has no side effects.
  [[nodiscard]] std::int64_t int64_value(const Expression& expression) const {
    if (!uses_fast_paths_) return kNotInt64;
    if (expression.kind == Expression::Kind::kConstant) return as_int64(expression.constant);
    if (expression.kind == Expression::Kind::kVariable) return variables_[expression.slot].int64_value();
    return compound_int64_value(expression);
  }

  [[nodiscard]] Value value(const Expression& expression);
  // These call fail_script if the value has the wrong type. `role` names the value in the message.
  [[nodiscard]] Value integer(const Expression& expression, std::string_view role);
  [[nodiscard]] Value number(const Expression& expression, std::string_view role);
  [[nodiscard]] std::string_view string(const Expression& expression, std::string_view role);
  [[nodiscard]] std::uint64_t count(const Expression& expression, std::string_view role);

  [[nodiscard]] bool holds(const Expression& test);

  void assign(const Expression& target, Value value);
  void assign(const Expression& target, std::int64_t value) {
    Variable& variable = variables_[target.slot];
    const bool is_done =
        target.operands.empty()
            ? uses_fast_paths_ && variable.try_set(value)
            : target.operands.size() == 1 && variable.try_append(int64_value(target.operands[0]), value);
    if (!is_done) assign(target, Value(value));
  }
  void unset(const Expression& target) { variables_[target.slot].clear(); }

  // Lists the first few variables in `test` that are set, as in "n = 3, a[2] = 7".
  [[nodiscard]] std::string describe_variables(const Expression& test);

 private:
  [[nodiscard]] std::int64_t compound_int64_value(const Expression& expression) const;
  [[nodiscard]] Value general_value(const Expression& expression);
  [[nodiscard]] bool compares(const Expression& comparison);
  [[nodiscard]] Variable& whole_variable(const Expression& name);
  template <class Use>
  auto with_index(const Expression& variable, const Use& use);
  [[nodiscard]] std::string name_of(const Expression& variable, Index index) const;
  void list_variables(const Expression& expression, std::vector<std::string>& list);

  const Syntax& syntax_;
  const Reader& reader_;
  Budget& budget_;
  const bool uses_fast_paths_;
  std::vector<Variable> variables_;
};

}  // namespace casemill::ctd
