#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace casemill::io {

// A decimal number such as "-1.50", "+.5" or "1e-3", parsed without rounding.
struct RealNumber {
  bool is_negative = false;     // False for zero.
  std::string whole;            // Has no leading zero, unless it is "0".
  std::string fraction;         // Keeps trailing zeros.
  bool is_fixed_point = false;  // The token had no exponent, and digits on both sides of any point.

  // Returns nothing if the token is not a number, or would exceed kLongestInteger bytes in fixed point.
  [[nodiscard]] static std::optional<RealNumber> parse(std::string_view token);

  [[nodiscard]] std::string strict_spelling() const {
    return (is_negative ? "-" : "") + whole + (fraction.empty() ? "" : ".") + fraction;
  }
};

}  // namespace casemill::io
