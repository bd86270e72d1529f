#pragma once

#include <string>
#include <string_view>

namespace casemill {

// The allowed error of a number: either absolute, or relative to the expected value. The comparison is exact
// on the decimal digits as written, so an error equal to the tolerance passes.
class Tolerance {
 public:
  // Both constructors throw std::invalid_argument unless the texts are non-negative decimal numbers.
  Tolerance(const std::string& absolute, const std::string& relative)
      : absolute_(absolute), relative_(relative) {}
  explicit Tolerance(const std::string& either) : Tolerance(either, either) {}

  // Returns false if either text is not a number such as "-12", "+.5" or "1e-400". Uses doubles when rounding
  // cannot change the result, and big integers otherwise. Thread-safe.
  [[nodiscard]] bool allows(std::string_view expected, std::string_view found) const;

  // As they were written.
  [[nodiscard]] const std::string& absolute() const { return absolute_.text; }
  [[nodiscard]] const std::string& relative() const { return relative_.text; }

  bool operator==(const Tolerance&) const = default;

 private:
  struct Bound {
    explicit Bound(std::string spelling);
    bool operator==(const Bound& other) const { return text == other.text; }

    std::string text;
    double rounded;  // NaN if the bound is outside the range of a double.
  };

  Bound absolute_;
  Bound relative_;
};

}  // namespace casemill
