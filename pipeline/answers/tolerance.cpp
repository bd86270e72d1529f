#include "pipeline/answers/tolerance.h"

#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/base/ascii.h"
#include "io/base/numbers.h"

namespace casemill {
namespace {

// significand * 10^exponent.
struct Decimal {
  mpz_class significand;
  std::int64_t exponent = 0;

  Decimal operator-() const { return {-significand, exponent}; }
};

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

// Returns NaN if the token is not a number, or is outside the range of a double.
double to_double(std::string_view token) {
  const double value = io::to_number<double>(without_plus(token)).value_or(NAN);
  return std::isfinite(value) ? value : NAN;
}

std::optional<Decimal> to_decimal(std::string_view token) {
  constexpr std::int64_t kLargestExponent = std::int64_t{1} << 60;  // The sum of two cannot overflow.
  Decimal number;
  if (const std::size_t mark = token.find_first_of("eE"); mark != std::string_view::npos) {
    const auto exponent = io::to_number<std::int64_t>(without_plus(token.substr(mark + 1)));
    if (!exponent || *exponent > kLargestExponent || *exponent < -kLargestExponent) return {};
    number.exponent = *exponent;
    token = token.substr(0, mark);
  }
  const bool is_negative = token.starts_with('-');
  std::string digits(is_negative ? token.substr(1) : without_plus(token));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    number.exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (digits.empty() || !std::ranges::all_of(digits, io::is_digit)) return {};
  number.significand.set_str(digits, 10);
  return is_negative ? -number : number;
}

// Adds the terms from the largest exponent down, and stops once the rest cannot change the sign. So 1 -
// 1e-999999999 needs no huge integer.
bool sum_is_negative(std::array<Decimal, 3> terms) {
  std::int64_t most_digits = 0;
  for (const Decimal& term : terms)
    most_digits = std::max<std::int64_t>(most_digits, mpz_sizeinbase(term.significand.get_mpz_t(), 10));
  std::ranges::sort(terms, std::greater{}, &Decimal::exponent);
  Decimal sum;
  for (const Decimal& term : terms) {
    if (sum.significand != 0) {
      const std::int64_t gap = sum.exponent - term.exponent;
      if (gap > most_digits) break;
      mpz_class scale;
      mpz_ui_pow_ui(scale.get_mpz_t(), 10, gap);
      sum.significand *= scale;
    }
    sum = {sum.significand + term.significand, term.exponent};
  }
  return sum.significand < 0;
}

bool is_within(const Decimal& bound, const Decimal& expected, const Decimal& found) {
  return !sum_is_negative({bound, expected, -found}) && !sum_is_negative({bound, -expected, found});
}

}  // namespace

Tolerance::Bound::Bound(std::string spelling) : text(std::move(spelling)), rounded(to_double(text)) {
  const auto exact = to_decimal(text);
  if (!exact || exact->significand < 0)
    throw std::invalid_argument("a tolerance must be a number of at least 0");
}

bool Tolerance::allows(std::string_view expected, std::string_view found) const {
  const double wanted = to_double(expected);
  const double given = to_double(found);
  const double error = std::abs(wanted - given);
  const double share = relative_.rounded * std::abs(wanted);
  const double bound = std::isnan(share) ? share : std::max(absolute_.rounded, share);
  // A generous bound on the rounding error. With a NaN or an infinity, both comparisons below are false.
  const double rounding_error = 1e-15 * (std::abs(wanted) + std::abs(given) + bound) + 1e-300;
  if (error + rounding_error < bound) return true;
  if (error - rounding_error > bound) return false;

  const auto exactly_wanted = to_decimal(expected);
  const auto exactly_given = to_decimal(found);
  if (!exactly_wanted || !exactly_given) return false;
  const Decimal relative = to_decimal(relative_.text).value();
  const Decimal exact_share{relative.significand * abs(exactly_wanted->significand),
                            relative.exponent + exactly_wanted->exponent};
  return is_within(to_decimal(absolute_.text).value(), *exactly_wanted, *exactly_given) ||
         is_within(exact_share, *exactly_wanted, *exactly_given);
}

}  // namespace casemill
