#include "pipeline/checktestdata/evaluator.h"

#include <fmt/format.h>

#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {
namespace {

using Kind = Expression::Kind;

[[noreturn]] void refuse(const Expression& expression, std::string_view role, std::string_view wanted,
                         const Value& found) {
  fail_script(fmt::format("{} must be {}, not {}", role, wanted, describe(found)), expression.offset);
}

}  // namespace

Evaluator::Evaluator(const Syntax& syntax, const Reader& reader, Budget& budget, bool uses_fast_paths)
    : syntax_(syntax),
      reader_(reader),
      budget_(budget),
      uses_fast_paths_(uses_fast_paths),
      variables_(syntax.names.size(), Variable(budget)) {}

// Calls use(index). Up to two indices need no allocation.
template <class Use>
auto Evaluator::with_index(const Expression& variable, const Use& use) {
  const std::vector<Expression>& parts = variable.operands;
  if (parts.empty()) return use(Index{});
  std::array<Value, 2> few;
  std::vector<Value> many(parts.size() > few.size() ? parts.size() : 0);
  const std::span<Value> index = many.empty() ? std::span(few).first(parts.size()) : many;
  std::size_t bytes = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    index[part] = integer(parts[part], "an index");
    if (is<BigInteger>(index[part])) budget_.expect_room(bytes += heap_bytes(index[part]));
  }
  return use(index);
}

std::int64_t Evaluator::compound_int64_value(const Expression& expression) const {
  const std::vector<Expression>& operands = expression.operands;
  if (expression.kind == Kind::kArithmetic)
    return calculate_int64(expression.operation, int64_value(operands[0]), int64_value(operands[1]));
  if (expression.kind == Kind::kElement && operands.size() == 1)
    return variables_[expression.slot].int64_element(int64_value(operands[0]));
  return kNotInt64;
}

Value Evaluator::value(const Expression& expression) {
  if (expression.kind == Kind::kConstant) {
    if (is<BigInteger, Fraction>(expression.constant)) budget_.check_time();
    return expression.constant;
  }
  const std::int64_t fast = int64_value(expression);
  return fast != kNotInt64 ? fast : general_value(expression);
}

Value Evaluator::general_value(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  if (expression.kind == Kind::kLength) return std::ssize(string(operands[0], "the argument of STRLEN"));
  if (expression.kind == Kind::kArithmetic) {
    const Value left = value(operands[0]);
    const Value right = value(operands[1]);
    if (uses_fast_paths_) {
      const std::int64_t fast = calculate_int64(expression.operation, as_int64(left), as_int64(right));
      if (fast != kNotInt64) return fast;
    }
    budget_.check_time();
    return with_script_offset(expression.offset,
                              [&] { return calculate(expression.operation, left, right); });
  }
  return with_index(expression, [&](Index index) {
    Value found = variables_[expression.slot].at(index);
    if (!is_set(found)) fail_script(name_of(expression, index) + " is not set", expression.offset);
    if (is<BigInteger, Fraction>(found)) budget_.check_time();
    return found;
  });
}

Value Evaluator::integer(const Expression& expression, std::string_view role) {
  Value found = value(expression);
  if (!is_integer(found)) refuse(expression, role, "an integer", found);
  return found;
}

Value Evaluator::number(const Expression& expression, std::string_view role) {
  Value found = value(expression);
  if (is_string(found)) refuse(expression, role, "a number", found);
  return found;
}

std::string_view Evaluator::string(const Expression& expression, std::string_view role) {
  const Value found = value(expression);
  if (!is_string(found)) refuse(expression, role, "a string", found);
  return std::get<std::string_view>(found);
}

std::uint64_t Evaluator::count(const Expression& expression, std::string_view role) {
  const Value found = value(expression);
  if (as_int64(found) < 0) refuse(expression, role, "an integer from 0 to 2^63-1", found);
  return as_int64(found);
}

bool Evaluator::holds(const Expression& test) {
  const std::vector<Expression>& operands = test.operands;
  switch (test.kind) {
    case Kind::kNot: return !holds(operands[0]);
    case Kind::kAnd: return holds(operands[0]) && holds(operands[1]);
    case Kind::kOr: return holds(operands[0]) || holds(operands[1]);
    case Kind::kIsEof: return reader_.rest().empty();
    case Kind::kMatch: {
      const std::string_view choices = string(operands[0], "the argument of MATCH");
      return !reader_.rest().empty() && choices.find(reader_.rest()[0]) != std::string_view::npos;
    }
    case Kind::kInArray: {
      const Value sought = value(operands[0]);
      return whole_variable(operands[1]).contains(sought);
    }
    case Kind::kUnique: {
      budget_.check_time();
      std::vector<const Variable*> columns;
      columns.reserve(operands.size());
      for (const Expression& name : operands) columns.push_back(&whole_variable(name));
      return are_unique(columns, budget_);
    }
    default: return compares(test);
  }
}

bool Evaluator::compares(const Expression& comparison) {
  const std::vector<Expression>& sides = comparison.operands;
  if (const std::int64_t left = int64_value(sides[0]), right = int64_value(sides[1]);
      left != kNotInt64 && right != kNotInt64)
    return comparison.relation.holds(left <=> right);
  const Value left = value(sides[0]);
  const Value right = value(sides[1]);
  if (is_string(left) != is_string(right))
    fail_script(fmt::format("cannot compare {} with {}", describe(left), describe(right)), comparison.offset);
  budget_.tick();
  return comparison.relation.holds(compare(left, right));
}

Variable& Evaluator::whole_variable(const Expression& name) {
  if (variables_[name.slot].size() == 0) fail_script(name_of(name, {}) + " is not set", name.offset);
  return variables_[name.slot];
}

void Evaluator::assign(const Expression& target, Value value) {
  with_index(target, [&](Index index) { variables_[target.slot].set(index, std::move(value)); });
}

std::string Evaluator::name_of(const Expression& variable, Index index) const {
  constexpr std::size_t kMaxShown = 8;
  std::string name = shortened(syntax_.names[variable.slot]);
  for (std::size_t part = 0; part < std::min(index.size(), kMaxShown); ++part)
    name += (part == 0 ? '[' : ',') + describe(index[part]);
  return name + (index.empty() ? "" : index.size() > kMaxShown ? ",...]" : "]");
}

void Evaluator::list_variables(const Expression& expression, std::vector<std::string>& list) {
  constexpr std::size_t kMaxShown = 4;
  if (list.size() == kMaxShown) return;
  if (expression.kind != Kind::kVariable && expression.kind != Kind::kElement) {
    for (const Expression& operand : expression.operands) list_variables(operand, list);
    return;
  }
  try {
    std::string entry = with_index(expression, [&](Index index) { return name_of(expression, index); });
    entry += " = " + describe(value(expression));
    if (std::ranges::count(list, entry) == 0) list.push_back(std::move(entry));
  } catch (const Failure&) {
    // The test did not evaluate this variable, so an error here is ignored, unless time has run out.
    budget_.check_time();
  }
}

std::string Evaluator::describe_variables(const Expression& test) {
  std::vector<std::string> list;
  list_variables(test, list);
  return fmt::to_string(fmt::join(list, ", "));
}

}  // namespace casemill::ctd
