#pragma once

// The values of Checktestdata: integers, floats and strings. A float is an exact fraction, so 0.1 is exactly
// one tenth. A number that fits in a machine word is always stored in one, without GMP.

#include <gmpxx.h>

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "pipeline/result/integer.h"

namespace casemill::ctd {

// Limits an integer, numerator or denominator to about 1.2 million digits, and one operation to seconds.
inline constexpr std::size_t kMaxBits = std::size_t{1} << 22;

inline constexpr int kInt64Digits = 18;
static_assert(kInt64Digits < kPowersOfTen.size());

// The float digits / 10^scale, with scale <= kInt64Digits.
struct Decimal {
  std::int64_t digits = 0;
  int scale = 0;
};

using BigInteger = std::shared_ptr<const mpz_class>;
using Fraction = std::shared_ptr<const mpq_class>;

// std::monostate means "not set". No operation creates a string, so each is a view of the script or data.
using Value = std::variant<std::monostate, std::int64_t, BigInteger, Decimal, Fraction, std::string_view>;

template <class... Kinds>
[[nodiscard]] bool is(const Value& value) {
  return (std::holds_alternative<Kinds>(value) || ...);
}
[[nodiscard]] inline bool is_set(const Value& value) { return !is<std::monostate>(value); }
[[nodiscard]] inline bool is_integer(const Value& value) { return is<std::int64_t, BigInteger>(value); }
[[nodiscard]] inline bool is_string(const Value& value) { return is<std::string_view>(value); }

// Both call fail_script beyond kMaxBits. Requires: a fraction is in lowest terms.
[[nodiscard]] Value integer_of(mpz_class number);
[[nodiscard]] Value float_of(mpq_class number);
[[noreturn]] void fail_number_too_large();

// to_mpz requires an integer, and to_mpq accepts any number.
[[nodiscard]] mpz_class to_mpz(const Value& value);
[[nodiscard]] mpq_class to_mpq(const Value& value);
// Returns nothing unless the value is a number stored in a machine word.
[[nodiscard]] std::optional<Decimal> to_decimal(const Value& value);

// A number as it is written: -WHOLE.DECIMALSeEXPONENT.
struct Numeral {
  bool is_negative = false;
  std::string_view whole;
  std::string_view decimals;
  std::string_view exponent;  // Includes any sign.
};

// Both return nothing if the magnitude is too large, and call fail_script if only the precision is.
[[nodiscard]] std::optional<Value> parse_integer(const Numeral& numeral);
[[nodiscard]] std::optional<Value> parse_float(const Numeral& numeral);

// Orders numbers by value, whatever their type, before strings in byte order. Requires: both values are set.
[[nodiscard]] std::strong_ordering compare(const Value& left, const Value& right);

[[nodiscard]] std::size_t heap_bytes(const Value& value);

// Both shorten their result for use in a message.
[[nodiscard]] std::string describe(const Value& value);
[[nodiscard]] std::string shortened(std::string_view numeral);

}  // namespace casemill::ctd
