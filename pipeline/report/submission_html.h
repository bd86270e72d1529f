#pragma once

// The parts of a page that show one submission. `verify` and `grade` share them.

#include "pipeline/result/package_result.h"

namespace casemill {

// The style sheet that these parts need.
[[nodiscard]] std::string_view packages_style();

[[nodiscard]] std::string verdict_html(const Finding& finding);
// A row with `title`, the verdict, the verdict on each test and the times. The scores of the groups and any
// compiler's message follow it.
[[nodiscard]] std::string submission_html(const PackageResult& package, const SubmissionResult& row,
                                          std::string_view title);
// What the colours in those rows mean.
[[nodiscard]] std::string legend_html();

}  // namespace casemill
