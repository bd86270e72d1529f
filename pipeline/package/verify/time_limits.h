#pragma once

// What submissions' times say of the time limit.

#include "pipeline/package/verify/assessment.h"

namespace casemill::package {

// Whether the submission's time on that test is one from which a limit is inferred.
[[nodiscard]] bool bounds_limit_below(const Package& package, const Submission& submission, std::size_t test);
[[nodiscard]] bool bounds_limit_above(const Package& package, const Submission& submission, std::size_t test);

// The longest such time. Empty if there is none, or all were over the limit that stands in until then.
[[nodiscard]] std::optional<double> slowest_good_time(const Record& record);

// The least multiple of the resolution that leaves the margin.
[[nodiscard]] double infer_time_limit(const Timing& timing, double slowest_good_seconds);

// Narrows `range` to the limits under which the submission would do as expected.
void narrow(TimeRange& range, const Record& record);

// If it is nearer to the limit than the package allows, from either side. Otherwise "".
[[nodiscard]] std::string margin_warning(const Record& record);

}  // namespace casemill::package
