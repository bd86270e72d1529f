#include "pipeline/checktestdata/arithmetic.h"

#include <fmt/format.h>

#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {
namespace {

mpz_class raised(const mpz_class& base, std::uint64_t exponent) {
  const std::size_t whole_bits = mpz_sizeinbase(base.get_mpz_t(), 2) - 1;
  if (whole_bits == 0 && exponent > 2) exponent = 2 - exponent % 2;  // The base is 0, 1 or -1.
  // Check beforehand, since GMP aborts the process when it runs out of memory.
  if (whole_bits > 0 && exponent > kMaxBits / whole_bits) fail_number_too_large();
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), base.get_mpz_t(), exponent);
  return power;
}

Value power(const Value& base, const Value& exponent) {
  if (!is_integer(exponent) || !to_mpz(exponent).fits_ulong_p())
    fail_script(fmt::format("an exponent must be an integer from 0 to 2^64-1, not {}", describe(exponent)));
  const std::uint64_t times = to_mpz(exponent).get_ui();
  if (is_integer(base)) return integer_of(raised(to_mpz(base), times));
  const mpq_class fraction = to_mpq(base);
  return float_of({raised(fraction.get_num(), times), raised(fraction.get_den(), times)});
}

template <class Number>
Number combine(Operator operation, const Number& left, const Number& right) {
  if (operation == Operator::kAdd) return left + right;
  if (operation == Operator::kSubtract) return left - right;
  if (operation == Operator::kMultiply) return left * right;
  return left / right;
}

// Returns nothing if the result might not fit in a Decimal.
std::optional<Decimal> calculate_decimal(Operator operation, Decimal left, Decimal right) {
  if (operation == Operator::kDivide) return {};
  const bool multiplies = operation == Operator::kMultiply;
  const int scale = multiplies ? left.scale + right.scale : std::max(left.scale, right.scale);
  if (scale > kInt64Digits) return {};
  const auto aligned = [&](Decimal number) {
    return calculate_int64(Operator::kMultiply, number.digits,
                           multiplies ? 1 : kPowersOfTen[scale - number.scale]);
  };
  const std::int64_t digits = calculate_int64(operation, aligned(left), aligned(right));
  return digits == kNotInt64 ? std::nullopt : std::optional(Decimal{digits, scale});
}

}  // namespace

std::int64_t int64_power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0) return kNotInt64;
  std::int64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = calculate_int64(Operator::kMultiply, base, base)) {
    if (exponent % 2 == 1) result = calculate_int64(Operator::kMultiply, result, base);
  }
  return result;
}

Value calculate(Operator operation, const Value& left, const Value& right) {
  if (is_string(left) || is_string(right))
    fail_script(fmt::format("{} needs numbers, not {}", static_cast<char>(operation),
                            describe(is_string(left) ? left : right)));
  if (operation == Operator::kPower) return power(left, right);
  const bool divides = operation == Operator::kDivide || operation == Operator::kRemainder;
  if (divides && std::is_eq(compare(right, std::int64_t{0}))) fail_script("division by zero");

  if (is_integer(left) && is_integer(right))
    return integer_of(operation == Operator::kRemainder ? to_mpz(left) % to_mpz(right)
                                                        : combine(operation, to_mpz(left), to_mpz(right)));
  if (operation == Operator::kRemainder)
    fail_script(fmt::format("% needs integers, not {}", describe(is_integer(left) ? right : left)));
  if (const auto one = to_decimal(left), other = to_decimal(right); one && other) {
    if (const auto result = calculate_decimal(operation, *one, *other)) return *result;
  }
  return float_of(combine(operation, to_mpq(left), to_mpq(right)));
}

}  // namespace casemill::ctd
