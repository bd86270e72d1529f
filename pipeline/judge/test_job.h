#pragma once

#include <atomic>
#include <optional>

#include "pipeline/judge/arbiter.h"
#include "pipeline/judge/data_guard.h"
#include "pipeline/judge/suite.h"

namespace casemill {

// Where jobs spend their time, summed over slots. Any thread may add.
struct JobTimes {
  std::atomic<double> reading = 0;
  std::atomic<double> running = 0;
  std::atomic<double> judging = 0;
  std::atomic<double> tracing = 0;
};

// One submission on one test.
struct TestJob {
  const Suite& suite;
  const Task& task;
  const Runner* runner;  // Null for the built-in solver.
  const Arbiter& arbiter;
  const io::ScratchDirectory& scratch;
  const io::TestFile& test;
  DataGuard& guard;
  JobTimes& times;
};

struct TestOutcome {
  FileResult result;
  std::optional<io::ScratchPath> output;  // With the goal of printing it, if the test passed.
};

// Checks the input, runs the submission, judges or keeps its output, and traces a failure to its case.
// Whatever goes wrong is a failure in the result.
[[nodiscard]] TestOutcome run_test_job(const TestJob& job, Slot& slot);

}  // namespace casemill
