#pragma once

#include <string>
#include <string_view>

namespace casemill {

// How far a number may be from the expected one: by an absolute error, or by a relative one times the
// expected value. This is decided on the decimals as they are written, so an error of exactly that much
// passes, and no digit is lost to rounding.
class Tolerance {
 public:
  // Both throw std::invalid_argument for a text that is not a decimal number of at least 0.
  Tolerance(const std::string& absolute, const std::string& relative)
      : absolute_(absolute), relative_(relative) {}
  explicit Tolerance(const std::string& either) : Tolerance(either, either) {}

  // False unless both are numbers such as "-12", "+.5" or "1e-400". Takes doubles where they leave no doubt,
  // and otherwise time quadratic in the digits. Calls may overlap.
  [[nodiscard]] bool allows(std::string_view expected, std::string_view found) const;

  bool operator==(const Tolerance&) const = default;

 private:
  struct Bound {
    explicit Bound(std::string spelling);
    bool operator==(const Bound& other) const { return text == other.text; }

    std::string text;
    double rounded;  // NaN if no double is near it.
  };

  Bound absolute_;
  Bound relative_;
};

}  // namespace casemill
