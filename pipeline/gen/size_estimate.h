#pragma once

// From a rough idea of a file to what each field may be, and to the bytes that this would take.

#include <vector>

#include "pipeline/gen/file_plan.h"

namespace casemill {

// More than any file holds, of anything.
inline constexpr Integer kVast = Integer{1} << 50;

struct FileSize {
  Style style = Style::kRandom;
  Integer cases = 1;
  Integer length = 0;  // The cap on every field that sets a length.
  bool ignores_totals = false;
  bool ignores_length_limits = false;
};

struct SizeEstimate {
  std::vector<FilePlan::Allowance> fields;
  Integer bytes = 0;  // With every length at its cap.
  bool fits_totals = true;
};

// `fields` have their floors, and caps that hold for any sketch.
[[nodiscard]] SizeEstimate estimate_size(const Layout& layout, std::vector<FilePlan::Allowance> fields,
                                         const FileSize& size);

}  // namespace casemill
