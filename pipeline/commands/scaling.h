#pragma once

#include <span>

#include "io/files/test_file.h"
#include "pipeline/flow/stages.h"
#include "pipeline/report/report.h"

namespace casemill::cli {

// Throws io::Error, since the time of a failed run means nothing.
void expect_no_failure(std::span<const FileResult> files);

// Requires: at least one.
[[nodiscard]] Timing timing_of(std::vector<double> seconds);

// Times the stages, and reading alone, on 1, 2, 4, ... up to `most_threads`.
// The runs are interleaved, so that a drift in the machine's speed touches all alike. The report gets the
// benchmark, and the files, stages and time of the median run on the most threads.
//
// Requires: the files are regular, and have been solved once without a failure.
// Throws:   io::Error if one fails now.
void measure_scaling(std::span<const io::TestFile> files, const Stages& stages, int most_threads,
                     std::uint64_t repeats, Report& report);

}  // namespace casemill::cli
