#pragma once

#include "pipeline/cases/conditions/condition_checker.h"
#include "pipeline/cases/conditions/faults.h"

namespace casemill {

// Checks a named condition, such as tree(n, u, v), one case at a time.
class ConditionChecker::NamedCheck {
 public:
  NamedCheck(ConditionChecker& checker, const Condition& condition, std::span<Audit::Row> shapes)
      : checker_(checker), condition_(condition), shapes_(shapes), evaluated_(condition.lists.size()) {}

  // Throws EvaluationError.
  [[nodiscard]] std::optional<BrokenCondition> check(std::size_t row);

 private:
  using List = conditions::List;

  [[nodiscard]] List load_list(std::size_t argument);
  [[nodiscard]] Integer load_number(const Expression& number);

  [[nodiscard]] std::optional<BrokenCondition> check_lists();
  [[nodiscard]] std::optional<BrokenCondition> check_inner_lists();
  [[nodiscard]] std::optional<BrokenCondition> check_once() const;
  [[nodiscard]] std::optional<BrokenCondition> check_balanced() const;
  [[nodiscard]] std::optional<BrokenCondition> check_distinct();
  [[nodiscard]] std::optional<BrokenCondition> check_permutation();
  [[nodiscard]] std::optional<BrokenCondition> check_order();
  [[nodiscard]] std::optional<BrokenCondition> check_parents();
  [[nodiscard]] std::optional<BrokenCondition> check_simple();
  [[nodiscard]] std::optional<BrokenCondition> check_graph();
  [[nodiscard]] std::optional<BrokenCondition> check_acyclic(const conditions::Graph& graph);
  // These two update the audit's shape rows.
  void record_order();
  void record_tree(conditions::Graph::TreeShape shape);

  // Locates a value in the first list from `argument` on that is a plain field, and not a computed list.
  [[nodiscard]] std::optional<ValueLocation> location_of(std::size_t index, std::size_t argument = 0) const;
  [[nodiscard]] std::string value_text(std::size_t argument, std::size_t index) const;
  // "value 3, which is 7", or "value 3, which is (1, 7)".
  [[nodiscard]] std::string describe_value(std::size_t index) const;
  [[nodiscard]] std::string describe_edge(std::size_t index) const;
  [[nodiscard]] BrokenCondition violation_at(std::size_t index, std::string message) const;
  [[nodiscard]] BrokenCondition violation_at(conditions::Duplicate repeat, std::string message) const;

  ConditionChecker& checker_;
  const Condition& condition_;
  std::span<Audit::Row> shapes_;

  struct Evaluated {
    expression::Values values;  // Used if the argument is not a plain field.
    expression::Numbers ranks;  // For a list of words, their lexicographic ranks.
    const expression::Values* words = nullptr;
    std::size_t first_word = 0;
  };
  std::vector<Evaluated> evaluated_;  // Indexed by argument, like `lists_`.
  std::vector<List> lists_;
  std::size_t row_ = 0;
  Integer first_ = 1;        // See Condition::first.
  std::size_t skipped_ = 0;  // The number of values in the case before the current inner list.
};

}  // namespace casemill
