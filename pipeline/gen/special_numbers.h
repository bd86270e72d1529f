#pragma once

#include <vector>

#include "pipeline/gen/shape.h"

namespace casemill {

// The numbers of a style from kPrimes on that lie between the bounds, or some thousands of them.
// Takes some milliseconds. Requires: high is at least 1, and below 2^64.
[[nodiscard]] std::vector<std::uint64_t> special_numbers(Style style, Integer low, Integer high);

}  // namespace casemill
