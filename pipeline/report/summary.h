#pragma once

// Formats a report for the terminal. Results are whole lines, unless a comment says otherwise.

#include <string>
#include <vector>

#include "io/base/columns.h"
#include "pipeline/report/report.h"

namespace casemill {

// "37 of 40 files solved, 3 failed: 1950 cases, 123.4 MB in 0.31 s (0.40 GB/s)", without a line end.
[[nodiscard]] std::string closing_summary(const Report& report, std::string_view participle);

// Lists the time per stage, percentiles of the files' times, and the slowest files.
[[nodiscard]] std::string statistics_text(const Report& report);

// Lists the solution's slowest files against its time limit. Returns "" if it never ran.
[[nodiscard]] std::string slowest_runs_text(const Report& report);

// Both require: the report has a benchmark. The table's first row holds the headings.
[[nodiscard]] io::Table scaling_table(const Report& report);
[[nodiscard]] std::string benchmark_text(const Report& report);

// Compares the solution's time with the built-in solver's, with no line end. Empty if it was not timed.
[[nodiscard]] std::string solution_comparison(const Benchmark& benchmark);

// Returns "file:line:column", or just the file if the failure has no position.
[[nodiscard]] std::string place_of(const FileResult& file, const Failure& failure);

}  // namespace casemill
