#pragma once

#include <cstdint>

#include "pipeline/checktestdata/value.h"

namespace casemill::ctd {

// Each value is the operator's character in a script.
enum class Operator : char {
  kAdd = '+',
  kSubtract = '-',
  kMultiply = '*',
  kDivide = '/',
  kRemainder = '%',
  kPower = '^',
};

// Computes exactly. Two integers give an integer, and their quotient is rounded towards zero. Calls
// fail_script for a string operand, a division by zero, a bad exponent, or a result beyond kMaxBits.
[[nodiscard]] Value calculate(Operator operation, const Value& left, const Value& right);

// The fast paths return this if a value is not a 64-bit integer. So INT64_MIN itself takes the general path.
inline constexpr std::int64_t kNotInt64 = INT64_MIN;

[[nodiscard]] inline std::int64_t as_int64(const Value& value) {
  const auto* const integer = std::get_if<std::int64_t>(&value);
  return integer != nullptr ? *integer : kNotInt64;
}

[[nodiscard]] std::int64_t int64_power(std::int64_t base, std::int64_t exponent);

// The fast path of calculate(). Returns kNotInt64 instead of failing or overflowing.
[[nodiscard]] inline std::int64_t calculate_int64(Operator operation, std::int64_t left, std::int64_t right) {
  if (left == kNotInt64 || right == kNotInt64) return kNotInt64;
  std::int64_t result = 0;
  switch (operation) {
    case Operator::kAdd: return __builtin_add_overflow(left, right, &result) ? kNotInt64 : result;
    case Operator::kSubtract: return __builtin_sub_overflow(left, right, &result) ? kNotInt64 : result;
    case Operator::kMultiply: return __builtin_mul_overflow(left, right, &result) ? kNotInt64 : result;
    case Operator::kDivide: return right == 0 ? kNotInt64 : left / right;
    case Operator::kRemainder: return right == 0 ? kNotInt64 : left % right;
    case Operator::kPower: break;
  }
  return int64_power(left, right);
}

}  // namespace casemill::ctd
