#pragma once

#include <span>
#include <vector>

#include "pipeline/gen/random.h"

namespace casemill {

// How a file's values are chosen.
enum class Style { kRandom, kLowest, kSmall, kAnySize, kAtLimits, kEqual, kTraps };

// Draws one field's values within one case.
class ValueDrawer {
 public:
  // `traps` are the rule's own, and may be empty. Requires: low <= high.
  ValueDrawer(Style style, Integer low, Integer high, Random& random,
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
