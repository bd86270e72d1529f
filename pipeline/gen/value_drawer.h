#pragma once

#include <span>
#include <vector>

#include "pipeline/gen/random.h"
#include "pipeline/problem/field.h"

namespace casemill {

// How a file's values are chosen.
enum class Style { kRandom, kLowest, kSmall, kAnySize, kAtLimits, kEqual, kTraps };

// A real is drawn as a whole number of units of its last decimal. Any other field has none.
[[nodiscard]] int drawn_decimals(const Field& field);
// From those units to the ones that expressions count.
[[nodiscard]] inline Integer at_scale(const Field& field, Integer drawn) {
  return drawn * power_of_ten(field.scale - drawn_decimals(field));
}
// A bound's value in those units, rounded inward.
[[nodiscard]] Integer lowest_drawn(const Field& field, Integer bound);
[[nodiscard]] Integer highest_drawn(const Field& field, Integer bound);

// In the strict form, from units of 10^-decimals.
[[nodiscard]] std::string real_text(const Field& field, Integer units, int decimals);

// Draws one field's values within one case.
class ValueSampler {
 public:
  // `traps` are the rule's own, and may be empty. Requires: low <= high.
  ValueSampler(Style style, Integer low, Integer high, Random& random,
               std::span<const std::uint64_t> traps = {});

  [[nodiscard]] Integer draw();
  // Requires: low >= 0.
  void fill(std::span<std::uint64_t> values);

  [[nodiscard]] Integer low() const { return low_; }
  [[nodiscard]] Integer high() const { return high_; }
  [[nodiscard]] bool allows(Integer value) const { return value >= low_ && value <= high_; }

 private:
  [[nodiscard]] Integer near_a_power_of_two();

  Style style_;
  Integer low_;
  Integer high_;
  Random& random_;
  std::vector<Integer> choices_;  // If not empty, every value is one of these.
};

}  // namespace casemill
