#include "pipeline/tasks/task.h"

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "pipeline/flow/ordered_results.h"

namespace casemill {
namespace {

// An output that is to be printed must wait for those before it. This bounds how many do.
constexpr std::size_t kWaitingOutputsASlot = 4;

void expect_prepared(const Plan& plan, std::size_t test) {
  const io::TestFile& file = plan.package().tests[test].file;
  if (!file.error.empty()) throw io::Error(file.error, file.input.name);
  if (const std::optional<Finding>& fault = plan.prepared(test).fault) {
    const std::string name = plan.package().name_of(fault->file);
    if (fault->verdict == Verdict::kInvalid)
      throw Failure(Severity::kBadData, io::printable(name) + " is wrong: " + fault->text);
    throw io::Error(io::printable(name) + " is missing: " + fault->text, name);
  }
}

TestResult failed_by(Failure failure) {
  TestResult result;
  result.fail(std::move(failure));
  return result;
}

TestResult run_job(PackageTask& job, const Plan& plan, std::size_t test, Slot& slot) try {
  const io::Stopwatch stopwatch;
  expect_prepared(plan, test);
  TestResult result = job.run(test, slot);
  result.seconds += stopwatch.seconds();
  if (plan.prepared(test).is_generated) result.bytes = plan.prepared(test).input.open().size();
  return result;
} catch (...) {
  return failed_by(current_failure());
}

class TaskRun {
 public:
  TaskRun(const Task& task, std::span<const Package> packages, RunContext& context, const Progress& progress)
      : task_(task),
        packages_(packages),
        context_(context),
        progress_(progress),
        order_(list_tests()),
        outputs_(task.prints ? order_.size() : 0),
        late_failures_(order_.size()),
        results_(order_.size(),
                 [this](std::size_t position, FileResult& result) { announce(position, result); }) {
    for (const Package& package : packages) {
      guards_.push_back(guard_tests(package, task.replaces_answers));
      positions_.emplace_back(package.tests.size());
    }
    for (std::size_t position = 0; position < order_.size(); ++position)
      positions_[order_[position].package][order_[position].test] = position;
  }

  std::vector<FileResult> run() {
    context_.scheduler.for_each(packages_.size(),
                                [this](std::size_t package, Slot& slot) { run_package(package, slot); });
    std::vector<FileResult> results = results_.take();
    for (std::size_t position = 0; position < results.size(); ++position)
      report_late_failures(position, results[position]);
    return results;
  }

 private:
  struct TestIndex {
    std::size_t package;
    std::size_t test;
  };

  [[nodiscard]] const io::TestFile& file_at(TestIndex index) const {
    return packages_[index.package].tests[index.test].file;
  }

  [[nodiscard]] std::vector<TestIndex> list_tests() const {
    std::vector<TestIndex> tests;
    for (std::size_t package = 0; package < packages_.size(); ++package) {
      for (std::size_t test = 0; test < packages_[package].tests.size(); ++test) {
        if (packages_[package].tests[test].is_wanted) tests.push_back({package, test});
      }
    }
    std::ranges::stable_sort(tests, io::natural_less,
                             [&](TestIndex index) -> std::string_view { return file_at(index).input.name; });
    return tests;
  }

  void run_package(std::size_t package, Slot& slot) {
    Plan plan(packages_[package], guards_[package], context_);
    if (plan.wanted().empty()) return;
    std::unique_ptr<PackageTask> job;
    try {
      job = task_.start(plan, progress_);
      plan.run(slot);
    } catch (...) {
      for (const std::size_t test : plan.wanted()) record({package, test}, failed_by(current_failure()));
      return;
    }
    const auto run_one = [&](std::size_t index, Slot& own_slot) {
      const std::size_t test = plan.wanted()[index];
      record({package, test}, run_job(*job, plan, test, own_slot));
    };
    slot.for_each(plan.wanted().size(), run_one,
                  task_.prints ? kWaitingOutputsASlot * slot.max_slots() : SIZE_MAX);
    for (auto& [test, failure] : job->conclude())
      late_failures_[positions_[package][test]].push_back(std::move(failure));
  }

  void record(TestIndex index, TestResult result) {
    const io::TestFile& file = file_at(index);
    const std::size_t position = positions_[index.package][index.test];
    result.input = file.input.name;
    if (result.bytes == 0) result.bytes = file.size();
    if (task_.prints && !result.has_failed()) outputs_[position] = std::move(result.output);
    if (!task_.counts_bytes) progress_.add_bytes(file.size());
    results_.record(position, static_cast<FileResult&&>(result));
  }

  void announce(std::size_t position, FileResult& result) {
    try {
      if (const auto output = task_.prints ? std::exchange(outputs_[position], {}) : std::nullopt)
        io::read_whole(output->file(), io::print);
    } catch (...) {
      result.fail(current_failure());
    }
    progress_.announce(result);
  }

  // The result has been announced already. Among other things, a later run may have changed the test.
  void report_late_failures(std::size_t position, FileResult& result) {
    std::vector<Failure>& failures = late_failures_[position];
    try {
      guards_[order_[position].package][order_[position].test].expect_unchanged();
    } catch (const io::Error& error) {
      if (std::ranges::count(result.failures, error.what(), &Failure::message) == 0)
        failures.push_back(current_failure());
    }
    if (failures.empty()) return;
    FileResult news{result.input};
    for (const Failure& failure : failures) {
      news.fail(failure);
      result.fail(failure);
    }
    progress_.announce(news);
  }

  const Task& task_;
  const std::span<const Package> packages_;
  RunContext& context_;
  const Progress& progress_;
  const std::vector<TestIndex> order_;
  std::vector<std::optional<OutputFile>> outputs_;   // By position in that order.
  std::vector<std::vector<Failure>> late_failures_;  // Likewise.
  OrderedResults results_;
  std::vector<std::vector<FileGuard>> guards_;  // By package and test.
  std::vector<std::vector<std::size_t>> positions_;
};

}  // namespace

FlowResult run_task(const Task& task, std::span<const Package> packages, RunContext& context,
                    const Progress& progress) {
  std::vector<FileResult> results = TaskRun(task, packages, context, progress).run();
  return {std::move(results), context.stages()};
}

}  // namespace casemill
