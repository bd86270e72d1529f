#include "pipeline/judge/judge.h"

#include "io/base/stopwatch.h"
#include "pipeline/flow/result_ledger.h"
#include "pipeline/judge/endings.h"
#include "pipeline/judge/input_check.h"
#include "pipeline/judge/test_job.h"

namespace casemill {
namespace {

// An output that is to be printed waits in a scratch file for those before it. This many may wait for each
// slot.
constexpr std::size_t kWaitingOutputsASlot = 4;

FileResult not_compiled(const io::TestFile& test, const Build& build) {
  FileResult result{.input = test.input.name, .bytes = test.size()};
  result.fail({Severity::kBadData, last_words(build.message)}, build.verdict);
  return result;
}

void print_output(const io::ScratchPath& output, FileResult& result) {
  try {
    io::read_whole(output.open(), io::print);
  } catch (...) {
    result.fail(current_failure());
  }
}

// A run may have changed a test whose own result was already out.
void report_late_change(DataGuard& guard, FileResult& result, const Progress& progress) {
  try {
    guard.expect_unchanged();
  } catch (...) {
    FileResult news{result.input};
    news.fail(current_failure());
    result.fail(news.failures[0]);
    progress.announce(news);
  }
}

}  // namespace

Judge::Judge(Suite suite, int jobs)
    : suite_(std::move(suite)), scheduler_(jobs), builds_(suite_.submissions.size() + 1) {
  std::atomic<double> seconds = 0;
  scheduler_.for_each(builds_.size(), [&](std::size_t index, Slot& slot) {
    const bool is_checker = index == suite_.submissions.size();
    const ProgramSource& source = is_checker ? suite_.checker.source : suite_.submissions[index];
    if (source.given.empty()) return;
    const io::Stopwatch stopwatch;
    builds_[index] = build_program(source, is_checker ? kToolLimits.memory_bytes : suite_.limits.memory_bytes,
                                   scratch_, slot);
    seconds += stopwatch.seconds();
  });
  building_seconds_ = seconds;
  if (builds_.back().verdict != Status::kOk) throw io::Error(builds_.back().message);
  checker_ = make_checker(suite_.checker, builds_.back().program, scratch_);
  spool_streams(suite_.tests, scratch_);
}

std::vector<std::optional<Runner>> Judge::make_runners(const Task& task) const {
  const auto is_from_source = [](const Build& build) { return build.program.is_from_source; };
  // A command keeps the caller's directory in any case, since it may name files there.
  const bool is_risky =
      std::ranges::any_of(builds(), is_from_source) && working_directory_holds_tests(suite_.tests);
  std::vector<std::optional<Runner>> runners;
  for (const Build& build : builds()) {
    std::optional<Runner>& runner = runners.emplace_back();
    if (build.program.command.empty()) continue;
    runner.emplace(build.program,
                   Runner::Settings{suite_.limits, suite_.files, is_risky && is_from_source(build),
                                    task.makes_answers()},
                   scratch_);
  }
  return runners;
}

Judgement Judge::run(const Task& task, const Progress& progress) {
  const std::vector<std::optional<Runner>> runners = make_runners(task);
  const std::size_t tests = suite_.tests.size();
  const std::size_t cells = runners.size() * tests;
  std::vector<DataGuard> guards;
  guards.reserve(cells);
  for (std::size_t cell = 0; cell < cells; ++cell)
    guards.emplace_back(suite_.tests[cell % tests], task.policy.replaces);

  std::vector<std::optional<io::ScratchPath>> outputs(cells);
  ResultLedger ledger(cells, [&](std::size_t cell, FileResult& result) {
    if (const auto output = std::exchange(outputs[cell], std::nullopt)) print_output(*output, result);
    progress.announce(result);
  });
  JobTimes times;
  const auto judge_cell = [&](std::size_t cell, Slot& slot) {
    const io::TestFile& test = suite_.tests[cell % tests];
    const Build& build = builds_[cell / tests];
    const std::optional<Runner>& runner = runners[cell / tests];
    TestOutcome outcome = build.verdict != Status::kOk
                              ? TestOutcome{not_compiled(test, build)}
                              : run_test_job({suite_, task, runner ? &*runner : nullptr, *checker_, scratch_,
                                              test, guards[cell], times},
                                             slot);
    outputs[cell] = std::move(outcome.output);
    progress.add_bytes(test.size());
    ledger.record(cell, std::move(outcome.result));
  };
  scheduler_.for_each(
      cells, judge_cell,
      task.goal == Task::Goal::kPrint ? kWaitingOutputsASlot * scheduler_.most_slots() : SIZE_MAX);

  Judgement judgement{std::vector<std::vector<FileResult>>(runners.size()),
                      {{"compile", building_seconds_},
                       {"read", times.reading},
                       {"run", times.running},
                       {"judge", times.judging},
                       {"trace", times.tracing}}};
  std::vector<FileResult> results = ledger.take();
  for (std::size_t cell = 0; cell < cells; ++cell) {
    report_late_change(guards[cell], results[cell], progress);
    judgement.table[cell / tests].push_back(std::move(results[cell]));
  }
  return judgement;
}

}  // namespace casemill
