#pragma once

#include <string>
#include <vector>

#include "pipeline/checktestdata/reader.h"
#include "pipeline/checktestdata/variable.h"

namespace casemill::ctd {

// The variables of one check, and what expressions make of them. Members give up on a fault of the script,
// such as a variable that is not set.
class Evaluator {
 public:
  // All three must outlive it.
  Evaluator(const Syntax& syntax, const Reader& reader, Budget& budget, bool takes_shortcuts);

  // A shortcut for value(), which gives kNotMachine unless every step stays in a machine integer. It never
  // fails, and changes nothing.
  [[nodiscard]] std::int64_t machine_value(const Expression& expression) const {
    if (!takes_shortcuts_) return kNotMachine;
    if (expression.kind == Expression::Kind::kConstant) return machine_integer(expression.constant);
    if (expression.kind == Expression::Kind::kVariable) return variables_[expression.slot].machine_value();
    return compound_machine_value(expression);
  }

  [[nodiscard]] Value value(const Expression& expression);
  // These give up on a value of another kind, which the message calls `role`.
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
            ? takes_shortcuts_ && variable.try_set(value)
            : target.operands.size() == 1 && variable.try_append(machine_value(target.operands[0]), value);
    if (!is_done) assign(target, Value(value));
  }
  void unset(const Expression& target) { variables_[target.slot].clear(); }

  // The first few variables that `test` mentions and that are set, as in "n = 3, a[2] = 7".
  [[nodiscard]] std::string describe_variables(const Expression& test);

 private:
  [[nodiscard]] std::int64_t compound_machine_value(const Expression& expression) const;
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
  const bool takes_shortcuts_;
  std::vector<Variable> variables_;
};

}  // namespace casemill::ctd
