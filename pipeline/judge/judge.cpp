#include "pipeline/judge/judge.h"

#include "io/base/stopwatch.h"
#include "io/files/spooling.h"
#include "pipeline/flow/result_ledger.h"
#include "pipeline/judge/bundle.h"
#include "pipeline/judge/input_check.h"

namespace casemill {
namespace {

// An output that is to be printed waits in a scratch file for those before it.
constexpr std::size_t kWaitingOutputsASlot = 4;

FileResult not_compiled(const io::TestFile& test, const Build& build) {
  FileResult result{.input = test.input.name, .bytes = test.size()};
  result.fail({Severity::kBadData, build.summary()}, Verdict::kCompileError);
  return result;
}

FileResult not_judged(const io::TestFile& test, const Build& tool) {
  FileResult result{.input = test.input.name, .bytes = test.size()};
  result.fail(shared_failure(tool.summary(), "the package's checker or interactor cannot be built"));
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
    : suite_(std::move(suite)),
      scheduler_(jobs),
      sources_(suite_.settings.size()),
      arbiters_(suite_.settings.size()) {
  list_programs();
  build_programs();
  make_arbiters();
  io::spool_streams(suite_.tests, scratch_);
}

// Settings that have the same additions share their sources, and so their builds.
void Judge::list_programs() {
  std::map<const Bundle*, std::vector<ProgramSource>> by_additions;
  for (std::size_t test = 0; test < std::max<std::size_t>(suite_.tests.size(), 1); ++test) {
    if (!sources_[setting_of(test)].empty()) continue;
    const auto& [rules, additions] = suite_.settings[setting_of(test)];
    std::vector<ProgramSource>& sources = by_additions[additions.get()];
    for (const ProgramSource& submission : std::span(suite_.submissions).subspan(sources.size()))
      sources.push_back(additions ? with_additions(submission, *additions) : submission);
    sources_[setting_of(test)] = sources;
    for (const ProgramSource& source : sources) builds_.try_emplace(source);
    builds_.try_emplace(rules.checker.source);
    builds_.try_emplace(rules.interactor);
  }
}

void Judge::build_programs() {
  std::atomic<double> seconds = 0;
  scheduler_.for_each(builds_.size(), [&](std::size_t index, Slot& slot) {
    auto& [source, build] = *std::next(builds_.begin(), static_cast<std::ptrdiff_t>(index));
    if (source.given.empty()) return;
    const io::Stopwatch stopwatch;
    build = build_program(source, scratch_, slot);
    seconds += stopwatch.seconds();
  });
  building_seconds_ = seconds;
}

void Judge::make_arbiters() {
  for (std::size_t setting = 0; setting < sources_.size(); ++setting) {
    if (sources_[setting].empty()) continue;
    const Rules& rules = suite_.settings[setting].rules;
    for (const ProgramSource* tool : {&rules.checker.source, &rules.interactor}) {
      if (builds_[*tool].verdict != Verdict::kAccepted && !tool->bundle)
        throw io::Error(builds_[*tool].message);
    }
    arbiters_[setting].emplace(rules, builds_[rules.checker.source].program,
                               builds_[rules.interactor].program, scratch_);
  }
}

TestOutcome Judge::judge_cell(std::size_t cell, const Task& task, bool is_among_tests, DataGuard& guard,
                              JobTimes& times, Slot& slot) const {
  const io::TestFile& test = suite_.tests[cell % suite_.tests.size()];
  const std::size_t setting = setting_of(cell % suite_.tests.size());
  const Arbiter& arbiter = *arbiters_[setting];
  for (const ProgramSource* tool : {&arbiter.rules().checker.source, &arbiter.rules().interactor}) {
    if (const Build& build = builds_.at(*tool); build.verdict != Verdict::kAccepted)
      return {not_judged(test, build)};
  }
  const Build& build = build_for(cell / suite_.tests.size(), setting);
  if (build.verdict != Verdict::kAccepted) return {not_compiled(test, build)};
  std::optional<Runner> runner;
  // Where the working directory holds tests, a source is run in a fresh one. A command is not, since it may
  // name files there.
  if (!build.program.command.empty())
    runner.emplace(build.program, arbiter.rules(),
                   Runner::Settings{is_among_tests && build.program.is_from_source, task.makes_answers()},
                   scratch_);
  return run_test_job({suite_, task, runner ? &*runner : nullptr, arbiter, scratch_, test, guard, times},
                      slot);
}

Judgement Judge::run(const Task& task, const Progress& progress) {
  const bool is_among_tests =
      std::ranges::any_of(builds_, [](const auto& built) { return built.second.program.is_from_source; }) &&
      working_directory_holds_tests(suite_.tests);
  const std::size_t tests = suite_.tests.size();
  const std::size_t cells = suite_.submissions.size() * tests;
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
  const auto fill_cell = [&](std::size_t cell, Slot& slot) {
    TestOutcome outcome = judge_cell(cell, task, is_among_tests, guards[cell], times, slot);
    outputs[cell] = std::move(outcome.output);
    progress.add_bytes(suite_.tests[cell % tests].size());
    ledger.record(cell, std::move(outcome.result));
  };
  scheduler_.for_each(
      cells, fill_cell,
      task.goal == Task::Goal::kPrint ? kWaitingOutputsASlot * scheduler_.most_slots() : SIZE_MAX);

  Judgement judgement{std::vector<std::vector<FileResult>>(suite_.submissions.size()),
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
