#pragma once

// The values of Checktestdata: integers, floats and strings. A float is an exact fraction, so 0.1 is one
// tenth wherever it comes from. A number that fits a machine word is always held in one, without GMP.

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

// For an integer, a numerator or a denominator: over 1.2 million digits. It keeps one operation to seconds.
inline constexpr std::size_t kMostBits = std::size_t{1} << 22;

inline constexpr int kMachineDigits = 18;
static_assert(kMachineDigits < kPowersOfTen.size());

// The float digits / 10^scale, with scale <= kMachineDigits.
struct Decimal {
  std::int64_t digits = 0;
  int scale = 0;
};

using BigInteger = std::shared_ptr<const mpz_class>;
using Fraction = std::shared_ptr<const mpq_class>;

// The first stands for "not set". No operation makes a string, so each is a view of the script or the data.
using Value = std::variant<std::monostate, std::int64_t, BigInteger, Decimal, Fraction, std::string_view>;

template <class... Kinds>
[[nodiscard]] bool is(const Value& value) {
  return (std::holds_alternative<Kinds>(value) || ...);
}
[[nodiscard]] inline bool is_set(const Value& value) { return !is<std::monostate>(value); }
[[nodiscard]] inline bool is_integer(const Value& value) { return is<std::int64_t, BigInteger>(value); }
[[nodiscard]] inline bool is_string(const Value& value) { return is<std::string_view>(value); }

// Both give up past kMostBits. Requires: a fraction is in its lowest terms.
[[nodiscard]] Value integer_of(mpz_class number);
[[nodiscard]] Value float_of(mpq_class number);
[[noreturn]] void give_up_on_size();

// Requires: an integer for the first, and any number for the second.
[[nodiscard]] mpz_class to_mpz(const Value& value);
[[nodiscard]] mpq_class to_mpq(const Value& value);
// Empty unless it is a number held in a machine word.
[[nodiscard]] std::optional<Decimal> to_decimal(const Value& value);

// A number as it is written: -WHOLE.DECIMALSeEXPONENT.
struct Numeral {
  bool is_negative = false;
  std::string_view whole;
  std::string_view decimals;
  std::string_view exponent;  // With its sign, if it has one.
};

// Empty for a number too far from zero to be held. They give up on one that is merely too precise.
[[nodiscard]] std::optional<Value> parse_integer(const Numeral& numeral);
[[nodiscard]] std::optional<Value> parse_float(const Numeral& numeral);

// Numbers by size, whatever their kind, and then strings by their bytes. Requires: both are set.
[[nodiscard]] std::strong_ordering compare(const Value& left, const Value& right);

// What it holds outside itself, in bytes.
[[nodiscard]] std::size_t heap_bytes(const Value& value);

// For a message, and shortened.
[[nodiscard]] std::string describe(const Value& value);
[[nodiscard]] std::string shortened(std::string_view numeral);

}  // namespace casemill::ctd
