#pragma once

#include <string>
#include <string_view>

namespace casemill {

// How far a number may be from the expected one: by E, or by E times the expected value. This is decided on
// the decimals as they are written, so an error of exactly E passes, and no digit is lost to rounding.
class Tolerance {
 public:
  // Throws std::invalid_argument unless `text` is a decimal number of at least 0.
  explicit Tolerance(std::string text);

  // False unless both are numbers such as "-12", "+.5" or "1e-400". Takes doubles where they leave no doubt,
  // and otherwise time quadratic in the digits. Calls may overlap.
  [[nodiscard]] bool allows(std::string_view expected, std::string_view found) const;

 private:
  std::string text_;
  double rounded_;  // NaN if no double is near it.
};

}  // namespace casemill
