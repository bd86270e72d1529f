#pragma once

// From a rough idea of a file to what each field may be, and to the bytes that this would take.

#include <vector>

#include "pipeline/gen/file_plan.h"

namespace casemill {

// More than any file holds, of anything.
inline constexpr Integer kVast = Integer{1} << 50;

struct Sketch {
  Style style = Style::kRandom;
  Integer cases = 1;
  Integer length = 0;  // The cap on every field that sets a length.
  bool totals_are_free = false;
  bool lengths_are_free = false;
};

struct Estimate {
  std::vector<FilePlan::Allowance> fields;
  Integer bytes = 0;  // With every length at its cap.
  bool fits_totals = true;
};

// `fields` have their floors, and caps that hold for any sketch.
[[nodiscard]] Estimate estimate_size(const Layout& layout, std::vector<FilePlan::Allowance> fields,
                                     const Sketch& sketch);

}  // namespace casemill
