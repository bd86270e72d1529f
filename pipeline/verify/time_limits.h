#pragma once

// What the times of the submissions say about the time limit.

#include "pipeline/verify/assessment.h"

namespace casemill {

// Whether the submission must be faster, or slower, than the limit on that test, by the package's margin.
[[nodiscard]] bool bounds_limit_below(const Package& package, const Submission& submission, std::size_t test);
[[nodiscard]] bool bounds_limit_above(const Package& package, const Submission& submission, std::size_t test);

// The longest time that bounds the limit from below. Empty if there is none, or all such runs timed out.
[[nodiscard]] std::optional<double> slowest_good_time(const JudgedSubmission& judged);

// The least multiple of the resolution that leaves the margin.
[[nodiscard]] double infer_time_limit(const TimeLimitPolicy& timing, double slowest_good_seconds);

// Narrows `range` to the limits under which the submission would do as expected.
void narrow(TimeRange& range, const JudgedSubmission& judged);

// A warning if the submission is nearer to the limit than the package allows, on either side. Otherwise "".
[[nodiscard]] std::string margin_warning(const JudgedSubmission& judged);

}  // namespace casemill
