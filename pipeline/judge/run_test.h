#pragma once

// The one way to run a solution on a test. Every command goes through run_test, so all have the same guards.

#include <optional>

#include "pipeline/judge/file_guard.h"
#include "pipeline/judge/input_check.h"
#include "pipeline/judge/interaction.h"

namespace casemill {

struct TestRequest {
  [[nodiscard]] Runner runner() const;

  const Program& program;
  const Judge& judge;
  io::NamedPath input;   // A regular file.
  io::NamedPath answer;  // If its path is empty, the output is not judged.
  // Knows the files of the test as they were before the first program ran. May be null.
  const FileGuard* guard = nullptr;

  InputCheck input_check;
  std::optional<double> time_limit;  // See RunSettings for these two.
  double overtime = 1;
  bool splits = false;         // Run parts of the input side by side. Requires a layout.
  bool caches_checks = false;  // See Judge::check_answer. It pays if several programs run on each test.

  // The output is to become an answer, so it must come from a clean run, and look complete.
  bool makes_answer = false;
  bool allows_short_answer = false;       // It may have fewer answers than the input has cases.
  io::NamedPath replaced_answer;          // The file that the new answer is meant for, if there is one.
  const io::File* destination = nullptr;  // If set, the output is written straight into this empty file.
};

struct TestResult : FileResult, JudgedRun {
  // Turns a failed run or a rejected output into the verdict and its message.
  void record_verdict();

  std::optional<OutputFile> output;  // Empty if the solution did not run.
};

// Checks the input, runs the solution, makes sure that no file of the test has changed, and judges the
// output. Never throws: if anything but the solution fails, the verdict is kError. Calls may overlap.
[[nodiscard]] TestResult run_test(const TestRequest& request, Slot& slot);

}  // namespace casemill
