#pragma once

// Formats the results of `verify` as escaped text.

#include <string>

#include "pipeline/report/report.h"

namespace casemill {

// Returns the lines for standard output: six columns for each submission, then for each other finding.
[[nodiscard]] std::string result_lines(const PackageResult& package);

// The functions below return text without a line end.

// For example, "time limit 2 s (inferred); any from 0.31 s to at least 4.00 s keeps every expectation".
// Returns "" if there is no time limit.
[[nodiscard]] std::string time_limit_text(const PackageResult& package);
[[nodiscard]] std::string package_summary(const PackageResult& package);
[[nodiscard]] std::string contest_summary(const Report& report);

// Returns the file name without its "submissions/" or "solutions/" prefix. The result is not escaped.
[[nodiscard]] std::string_view short_name_of(const SubmissionResult& submission);

}  // namespace casemill
