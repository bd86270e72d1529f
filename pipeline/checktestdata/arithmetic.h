#pragma once

#include <cstdint>

#include "pipeline/checktestdata/value.h"

namespace casemill::ctd {

// Each is the character that scripts write for it.
enum class Operator : char {
  kAdd = '+',
  kSubtract = '-',
  kMultiply = '*',
  kDivide = '/',
  kRemainder = '%',
  kPower = '^',
};

// Exact. Two integers give an integer, and their quotient is rounded towards zero.
// Gives up on a string, a division by zero, a bad exponent, or a result of more than kMostBits.
[[nodiscard]] Value calculate(Operator operation, const Value& left, const Value& right);

// What a shortcut gives when the value is no machine integer. INT64_MIN itself thus takes the general path.
inline constexpr std::int64_t kNotMachine = INT64_MIN;

[[nodiscard]] inline std::int64_t machine_integer(const Value& value) {
  const auto* const integer = std::get_if<std::int64_t>(&value);
  return integer != nullptr ? *integer : kNotMachine;
}

[[nodiscard]] std::int64_t machine_power(std::int64_t base, std::int64_t exponent);

// What calculate() gives, or kNotMachine. It never fails.
[[nodiscard]] inline std::int64_t calculate_machine(Operator operation, std::int64_t left,
                                                    std::int64_t right) {
  if (left == kNotMachine || right == kNotMachine) return kNotMachine;
  std::int64_t result = 0;
  switch (operation) {
    case Operator::kAdd: return __builtin_add_overflow(left, right, &result) ? kNotMachine : result;
    case Operator::kSubtract: return __builtin_sub_overflow(left, right, &result) ? kNotMachine : result;
    case Operator::kMultiply: return __builtin_mul_overflow(left, right, &result) ? kNotMachine : result;
    case Operator::kDivide: return right == 0 ? kNotMachine : left / right;
    case Operator::kRemainder: return right == 0 ? kNotMachine : left % right;
    case Operator::kPower: break;
  }
  return machine_power(left, right);
}

}  // namespace casemill::ctd
