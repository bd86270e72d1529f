#pragma once

#include <vector>

#include "pipeline/problem/layout.h"

namespace casemill {

// Holds every value that an expression can take, and perhaps others. A long double is exact up to 2^64.
struct ValueRange {
  long double least = 0;
  long double most = 0;
};

// Returns the range of each field's low limit, given that all earlier fields are within their limits. An
// integer with no low limit is at least 0.
[[nodiscard]] std::vector<ValueRange> ranges_of_low_limits(const Layout& layout);

}  // namespace casemill
