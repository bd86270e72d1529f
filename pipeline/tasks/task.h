#pragma once

// The commands that give one result for each test: solve, check, validate and gen. They differ only in their
// Task.

#include "pipeline/flow/graph.h"
#include "pipeline/plan/plan.h"

namespace casemill {

// What a command does with one prepared test. Whatever it throws fails that test alone. Calls may overlap.
using TestJob = std::function<TestResult(std::size_t test, Slot&)>;

struct Task {
  // Called once for each package. It asks the plan for the steps that it needs, and returns the job that is
  // to run on each test after those.
  std::function<TestJob(Plan&, const Progress&)> plan;
  bool prints = false;            // The output of each test that passes goes to standard output, in order.
  bool replaces_answers = false;  // So another casemill may be doing the same, which is no fault.
  bool counts_bytes = false;      // The task advances the progress bar itself.
};

// Runs a task on the wanted tests of the packages, and gives the results in the natural order of their
// inputs. A test that fails never stops the others, and nothing but the timings depends on the number of
// slots.
//
// `progress` is told of each result in that order. It is told of a test again if its files change later.
[[nodiscard]] FlowResult run_task(const Task& task, std::span<const Package> packages, RunContext& context,
                                  const Progress& progress);

}  // namespace casemill
