#pragma once

#include <span>
#include <vector>

#include "pipeline/gen/random.h"
#include "pipeline/gen/shape.h"
#include "pipeline/problem/field.h"

namespace casemill {

// A real is generated as an integer count of 10^-drawn_decimals. Returns 0 for other types.
[[nodiscard]] int drawn_decimals(const Field& field);
// Converts a generated value to the units that expressions use.
[[nodiscard]] inline Integer at_scale(const Field& field, Integer drawn) {
  return drawn * power_of_ten(field.scale - drawn_decimals(field));
}
// These convert a bound to the generated units, rounding toward the inside of the range.
[[nodiscard]] Integer lowest_drawn(const Field& field, Integer bound);
[[nodiscard]] Integer highest_drawn(const Field& field, Integer bound);

// Formats `units` * 10^-decimals in the strict form.
[[nodiscard]] std::string real_text(const Field& field, Integer units, int decimals);

// Draws the values of one field within one case.
class ValueSampler {
 public:
  // `seed` decides the values that some styles repeat. `special` has the traps of a game's rule, or the
  // special_numbers of the style. It may be empty, and must outlive the sampler. Requires: low <= high.
  ValueSampler(Style style, Integer low, Integer high, Random& random, std::uint64_t seed = 0,
               std::span<const std::uint64_t> special = {});

  [[nodiscard]] Integer draw();
  // Requires: low >= 0.
  void fill(std::span<std::uint64_t> values);

  [[nodiscard]] Integer low() const { return low_; }
  [[nodiscard]] Integer high() const { return high_; }
  [[nodiscard]] bool allows(Integer value) const { return value >= low_ && value <= high_; }

 private:
  [[nodiscard]] Integer near_a_power_of_two();
  [[nodiscard]] Integer repeated_value(std::uint64_t which) const;

  Style style_;
  Integer low_;
  Integer high_;
  Random& random_;
  std::uint64_t seed_;
  std::span<const std::uint64_t> special_;
};

}  // namespace casemill
