#include "pipeline/checktestdata/value.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/numbers.h"
#include "io/base/quoting.h"
#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {
namespace {

// 10 to this power has more than kMaxBits.
constexpr std::int64_t kTooManyDigits = kMaxBits * 30'103 / 100'000 + 1;

bool is_too_large(const mpz_class& number) { return mpz_sizeinbase(number.get_mpz_t(), 2) > kMaxBits; }

mpz_class power_of_ten(std::uint64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

// Requires: the result has at most kInt64Digits.
std::int64_t append_digits(std::int64_t number, std::string_view digits) {
  for (const char digit : digits) number = 10 * number + (digit - '0');
  return number;
}

// Saturates at a value far larger than any file's number of digits.
std::int64_t exponent_of(std::string_view text) {
  constexpr std::int64_t kFarthest = std::int64_t{1} << 56;
  std::int64_t size = 0;
  for (const char digit : text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0))
    size = std::min(10 * size + (digit - '0'), kFarthest);
  return text.starts_with('-') ? -size : size;
}

std::string describe_float(const mpq_class& number) {
  constexpr mp_bitcnt_t kPrecision = 128;
  std::array<char, 64> text{};
  gmp_snprintf(text.data(), text.size(), "%.20Fg", mpf_class(number, kPrecision).get_mpf_t());
  const std::string shown = text.data();
  return shown.find_first_of(".e") == std::string::npos ? shown + ".0" : shown;
}

}  // namespace

void fail_number_too_large() { fail_script(fmt::format("a number needs more than {} bits", kMaxBits)); }

Value integer_of(mpz_class number) {
  if (number.fits_slong_p()) return number.get_si();
  if (is_too_large(number)) fail_number_too_large();
  return std::make_shared<const mpz_class>(std::move(number));
}

Value float_of(mpq_class number) {
  if (number.get_num().fits_slong_p() && number.get_den().fits_slong_p()) {
    const std::int64_t denominator = number.get_den().get_si();
    const auto* const power =
        std::ranges::find_if(kPowersOfTen, [&](std::int64_t each) { return each % denominator == 0; });
    std::int64_t digits = 0;
    if (power != kPowersOfTen.end() &&
        !__builtin_mul_overflow(number.get_num().get_si(), *power / denominator, &digits))
      return Decimal{digits, static_cast<int>(power - kPowersOfTen.begin())};
  }
  if (is_too_large(number.get_num()) || is_too_large(number.get_den())) fail_number_too_large();
  return std::make_shared<const mpq_class>(std::move(number));
}

mpz_class to_mpz(const Value& value) {
  return is<BigInteger>(value) ? *std::get<BigInteger>(value) : mpz_class(std::get<std::int64_t>(value));
}

mpq_class to_mpq(const Value& value) {
  if (is_integer(value)) return to_mpz(value);
  if (is<Fraction>(value)) return *std::get<Fraction>(value);
  const auto [digits, scale] = std::get<Decimal>(value);
  mpq_class fraction(digits, kPowersOfTen[scale]);
  fraction.canonicalize();
  return fraction;
}

std::optional<Decimal> to_decimal(const Value& value) {
  if (is<std::int64_t>(value)) return Decimal{std::get<std::int64_t>(value)};
  return is<Decimal>(value) ? std::optional(std::get<Decimal>(value)) : std::nullopt;
}

std::optional<Value> parse_integer(const Numeral& numeral) {
  const std::string_view digits = numeral.whole;
  if (const auto size = io::to_number<std::int64_t>(digits)) return numeral.is_negative ? -*size : *size;
  if (std::ssize(digits) > kTooManyDigits) return {};
  mpz_class number(std::string(digits), 10);
  if (is_too_large(number)) return {};
  if (numeral.is_negative) number = -number;
  return integer_of(std::move(number));
}

std::optional<Value> parse_float(const Numeral& numeral) {
  const auto [is_negative, whole, decimals, exponent] = numeral;
  if (exponent.empty() && whole.size() + decimals.size() <= kInt64Digits) {
    const std::int64_t size = append_digits(append_digits(0, whole), decimals);
    return Decimal{is_negative ? -size : size, static_cast<int>(decimals.size())};
  }
  // The number is `digits` times 10^shift.
  std::string digits = std::string(whole).append(decimals);
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return Decimal{};
  const std::int64_t shift = exponent_of(exponent) - std::ssize(decimals);
  if (std::ssize(digits) + shift > kTooManyDigits) return {};
  if (std::ssize(digits) > kTooManyDigits || -shift > kTooManyDigits) fail_number_too_large();

  mpq_class number(mpz_class(digits, 10) * power_of_ten(std::max<std::int64_t>(shift, 0)),
                   power_of_ten(std::max<std::int64_t>(-shift, 0)));
  number.canonicalize();
  if (is_negative) number = -number;
  return float_of(std::move(number));
}

std::strong_ordering compare(const Value& left, const Value& right) {
  if (is<std::int64_t>(left) && is<std::int64_t>(right))
    return std::get<std::int64_t>(left) <=> std::get<std::int64_t>(right);
  if (const auto one = to_decimal(left), other = to_decimal(right); one && other)
    return __int128{one->digits} * kPowersOfTen[other->scale] <=>
           __int128{other->digits} * kPowersOfTen[one->scale];
  if (is_string(left) != is_string(right)) return is_string(left) <=> is_string(right);
  if (is_string(left)) return std::get<std::string_view>(left) <=> std::get<std::string_view>(right);
  if (!is_integer(left) || !is_integer(right)) return cmp(to_mpq(left), to_mpq(right)) <=> 0;
  // A BigInteger always has a larger magnitude than a machine integer.
  if (is<std::int64_t>(left)) return 0 <=> sgn(*std::get<BigInteger>(right));
  if (is<std::int64_t>(right)) return sgn(*std::get<BigInteger>(left)) <=> 0;
  return cmp(*std::get<BigInteger>(left), *std::get<BigInteger>(right)) <=> 0;
}

std::size_t heap_bytes(const Value& value) {
  constexpr std::size_t kBookkeeping = 64;
  // GMP may have allocated far more than the number needs, as after subtracting nearly equal numbers.
  const auto bytes_of = [](const mpz_class& number) {
    return kBookkeeping + number.get_mpz_t()->_mp_alloc * sizeof(mp_limb_t);
  };
  if (const auto* const integer = std::get_if<BigInteger>(&value)) return bytes_of(**integer);
  const auto* const fraction = std::get_if<Fraction>(&value);
  return fraction == nullptr ? 0 : bytes_of((*fraction)->get_num()) + bytes_of((*fraction)->get_den());
}

std::string describe(const Value& value) {
  if (is_string(value)) return io::quote(std::get<std::string_view>(value));
  return is_integer(value) ? shortened(to_mpz(value).get_str()) : describe_float(to_mpq(value));
}

std::string shortened(std::string_view numeral) {
  constexpr std::size_t kEnd = 20;
  if (numeral.size() <= 3 * kEnd) return std::string(numeral);
  return fmt::format("{}...{} ({} characters)", numeral.substr(0, kEnd),
                     numeral.substr(numeral.size() - kEnd), numeral.size());
}

}  // namespace casemill::ctd
