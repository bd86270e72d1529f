#pragma once

// The report's charts, as inline SVG that the page's style sheet colours.

#include <string>

#include "pipeline/report/report.h"

namespace casemill {

// Plots each file's time against its size, on logarithmic axes. Returns "" if no file was timed.
[[nodiscard]] std::string time_against_size_chart(const Report& report);

// Plots the measured and ideal speed-up against the number of threads.
[[nodiscard]] std::string scaling_chart(const Benchmark& benchmark);

}  // namespace casemill
