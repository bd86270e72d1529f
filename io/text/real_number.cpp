#include "io/text/real_number.h"

#include <algorithm>
#include <utility>

#include "io/text/token_scanner.h"

namespace casemill::io {

std::optional<RealNumber> RealNumber::parse(std::string_view token) {
  if (token.size() > kLongestInteger) return {};
  const bool has_minus = token.starts_with('-');
  if (has_minus || token.starts_with('+')) token.remove_prefix(1);

  const std::size_t exponent_at = std::min(token.find_first_of("eE"), token.size());
  std::string digits(token.substr(0, exponent_at));
  const std::size_t point_at = std::min(digits.find('.'), digits.size());
  RealNumber number{.is_fixed_point =
                        exponent_at == token.size() && point_at > 0 && point_at + 1 != digits.size()};
  digits.erase(point_at, 1);
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) return {};

  auto point = static_cast<std::ptrdiff_t>(point_at);
  if (exponent_at < token.size()) {
    const Number exponent = parse_number(token.substr(exponent_at + 1));
    if (exponent.kind > Number::Kind::kNegative || exponent.magnitude + token.size() > kLongestInteger ||
        exponent.magnitude > kLongestInteger)
      return {};
    point +=
        (exponent.kind == Number::Kind::kNegative ? -1 : 1) * static_cast<std::ptrdiff_t>(exponent.magnitude);
  }
  if (point < 1) digits.insert(0, 1 - std::exchange(point, 1), '0');
  if (point > std::ssize(digits)) digits.resize(point, '0');

  const std::size_t first_nonzero = digits.find_first_not_of('0');
  const std::size_t start = std::min<std::size_t>(first_nonzero, point - 1);
  number.is_negative = has_minus && first_nonzero != std::string::npos;
  number.whole = digits.substr(start, point - start);
  number.fraction = digits.substr(point);
  return number;
}

}  // namespace casemill::io
