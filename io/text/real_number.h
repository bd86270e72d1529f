#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace casemill::io {

// A decimal number in any usual spelling, such as "-1.50", "+.5" or "1e-3", taken apart with no rounding.
struct RealNumber {
  bool is_negative = false;     // Never for zero.
  std::string whole;            // With no leading zero, unless it is "0".
  std::string fraction;         // With every zero that was written.
  bool is_fixed_point = false;  // It had no exponent, and digits on both sides of any point.

  // Empty if the token is no such number, or would take more than kLongestInteger bytes in fixed point.
  [[nodiscard]] static std::optional<RealNumber> parse(std::string_view token);

  [[nodiscard]] std::string strict_spelling() const {
    return (is_negative ? "-" : "") + whole + (fraction.empty() ? "" : ".") + fraction;
  }
};

}  // namespace casemill::io
