#include "pipeline/problem/value_range.h"

#include <algorithm>
#include <cmath>

namespace casemill {
namespace {

using expression::Op;

constexpr long double kLargestValue = 0x1p127L;
constexpr ValueRange kAnyValue{-kLargestValue, kLargestValue};
constexpr ValueRange kAnyNatural{0, kLargestValue};

// Requires: `operation` is monotonic in each operand while the other is fixed.
template <class Operation>
ValueRange range_at_corners(ValueRange a, ValueRange b, Operation operation) {
  const auto [least, most] = std::minmax({operation(a.least, b.least), operation(a.least, b.most),
                                          operation(a.most, b.least), operation(a.most, b.most)});
  return {std::clamp(least, -kLargestValue, kLargestValue), std::clamp(most, -kLargestValue, kLargestValue)};
}

ValueRange range_of_operation(Op op, ValueRange a, ValueRange b) {
  using Real = long double;
  const ValueRange natural_if_both_are = a.least >= 0 && b.least >= 0 ? kAnyNatural : kAnyValue;
  switch (op) {
    case Op::kAdd: return range_at_corners(a, b, std::plus());
    case Op::kSubtract: return range_at_corners(a, b, std::minus());
    case Op::kMultiply: return range_at_corners(a, b, std::multiplies());
    case Op::kMin: return {std::min(a.least, b.least), std::min(a.most, b.most)};
    case Op::kMax: return {std::max(a.least, b.least), std::max(a.most, b.most)};
    case Op::kDivide:
      return b.least > 0 ? range_at_corners(a, b, [](Real x, Real y) { return std::floor(x / y); })
                         : natural_if_both_are;
    case Op::kRemainder: return b.least >= 0 ? ValueRange{0, b.most} : kAnyValue;
    case Op::kPower:
    case Op::kShiftLeft: return a.least >= 0 ? ValueRange{std::min(a.least, 1.0L), kLargestValue} : kAnyValue;
    case Op::kLess:
    case Op::kAtMost:
    case Op::kEqual:
    case Op::kUnequal: return {0, 1};
    case Op::kGcd: return kAnyNatural;
    default: return natural_if_both_are;
  }
}

ValueRange range_of(const expression::Node& node, std::span<const ValueRange> fields) {
  const auto operand = [&](std::size_t index) { return range_of(node.operands[index], fields); };
  if (node.op == Op::kConstant)
    return {static_cast<long double>(node.value), static_cast<long double>(node.value)};
  if (node.op == Op::kVariable) return fields[static_cast<FieldId>(node.value)];
  if (node.op == Op::kIf) {
    const ValueRange a = operand(1);
    const ValueRange b = operand(2);
    return {std::min(a.least, b.least), std::max(a.most, b.most)};
  }
  if (node.op >= Op::kAdd && node.op <= Op::kNimProduct)
    return range_of_operation(node.op, operand(0), operand(1));
  const bool is_natural = (node.op >= Op::kAbs && node.op <= Op::kIsPrime) || node.op == Op::kLength ||
                          node.op == Op::kMex || node.op == Op::kAny ||
                          (node.op >= Op::kHas && node.op <= Op::kTextHas);
  return is_natural ? kAnyNatural : kAnyValue;
}

}  // namespace

std::vector<ValueRange> ranges_of_low_limits(const Layout& layout) {
  std::vector<ValueRange> lows;
  std::vector<ValueRange> values;
  const auto range_of_limit = [&](const Expression& limit) {
    const std::optional<Integer> constant = limit.constant();
    return range_of(constant ? Expression::of(*constant).node() : limit.node(), values);
  };
  for (const Field& field : layout.fields) {
    const ValueRange low = field.bounds.low ? range_of_limit(*field.bounds.low) : ValueRange();
    const ValueRange high = field.bounds.high ? range_of_limit(*field.bounds.high) : kAnyNatural;
    lows.push_back(low);
    values.push_back(field.is_text() ? kAnyNatural
                     : field.type == FieldType::kReal
                         ? kAnyValue
                         : ValueRange{low.least, std::max(low.least, high.most)});
  }
  return lows;
}

}  // namespace casemill
