#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "solvers/rule.h"

namespace casemill::solvers {

// Returns the shortest period that holds to the end of `values` and satisfies `is_enough`, with its earliest
// start. Takes linear time: for each shift, the Z-algorithm on the reversed values finds how far back it
// holds.
template <class Value, class IsEnough>
[[nodiscard]] std::optional<Period> find_period(std::span<const Value> values, IsEnough is_enough) {
  const std::size_t known = values.size();
  const auto from_end = values.rbegin();
  std::vector<std::uint32_t> matches(known / 2 + 1);
  std::size_t best_shift = 0;
  std::size_t best_end = 0;
  for (std::size_t shift = 1; shift < matches.size(); ++shift) {
    std::size_t match = shift < best_end ? best_end - shift : 0;
    if (match > 0) match = std::min<std::size_t>(match, matches[shift - best_shift]);
    while (shift + match < known && from_end[match] == from_end[shift + match]) ++match;
    matches[shift] = static_cast<std::uint32_t>(match);
    if (shift + match > best_end) {
      best_shift = shift;
      best_end = shift + match;
    }
    const Period candidate{known - shift - match, shift};
    if (match > 0 && is_enough(candidate)) return candidate;
  }
  return {};
}

}  // namespace casemill::solvers
