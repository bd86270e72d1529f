#include "pipeline/package/test_work.h"

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "pipeline/package/answer_maker.h"
#include "pipeline/package/input_review.h"

namespace casemill::package {
namespace {

using TestStep = std::function<void(std::size_t test, const io::TestFile&, FileResult&, Slot&)>;

// Gives a result to each test, by `step` if it has an input.
std::vector<FileResult> for_each_test(const TestWork& work, const Agenda::Steps& after, const TestStep& step,
                                      Slot& slot) {
  std::vector<FileResult> results(work.files.size());
  const auto job = [&](std::size_t index, Slot& own_slot) {
    const io::Stopwatch stopwatch;
    const std::size_t test = work.preparation.wanted()[index];
    const ReadyTest& ready = work.preparation.ready(test);
    FileResult& result = results[index] = {.input = work.files[index].input.name};
    try {
      if (ready.fault) {
        result.fail({Severity::kBadData, ready.fault->text}, Verdict::kMissing);
      } else {
        result.bytes = io::File::open(ready.input, result.input).size();
        step(test, work.files[index], result, own_slot);
      }
    } catch (...) {
      result.fail(current_failure());
    }
    result.seconds = stopwatch.seconds();
    work.progress.add_bytes(work.files[index].size());
  };
  work.preparation.agenda().add(results.size(), job, after);
  work.preparation.run(slot);
  return results;
}

}  // namespace

std::vector<FileResult> solve_tests(const TestWork& work, const WritePolicy& policy, Slot& slot) {
  Preparation& preparation = work.preparation;
  const auto solve = [&](std::size_t test, const io::TestFile& file, FileResult& result, Slot& own_slot) {
    solve_test(preparation, policy, test, file, result, own_slot);
  };
  // Nothing is built for a package that has nothing to be solved, or nothing to solve it with.
  const auto is_skipped = [&](const io::TestFile& file) { return policy.skips(file.answer.path); };
  Agenda::Steps steps{preparation.inputs()};
  if (!std::ranges::all_of(work.files, is_skipped)) {
    steps.push_back(preparation.model());
    if (!preparation.package().model_solutions.empty()) steps.push_back(preparation.jury());
  }
  return for_each_test(work, steps, solve, slot);
}

std::vector<FileResult> generate_tests(const TestWork& work, Slot& slot) {
  const auto write = [&](std::size_t test, const io::TestFile& file, FileResult&, Slot&) {
    io::StagedOutput input(file.input.path);
    io::copy_whole(io::File::open(work.preparation.ready(test).input), input.file());
    input.commit();
  };
  return for_each_test(work, {work.preparation.inputs()}, write, slot);
}

std::vector<FileResult> validate_tests(const TestWork& work, Slot& slot) {
  Preparation& preparation = work.preparation;
  InputReview review(preparation, false);  // Not const: the steps that it plans fill it in.
  std::vector<FileResult> results = for_each_test(
      work, {preparation.inputs()}, [](auto&&...) {}, slot);
  const std::vector<Finding> faults = review.validator_faults();
  for (std::size_t index = 0; index < results.size(); ++index) {
    FileResult& result = results[index];
    if (result.has_failed()) continue;
    if (auto objection = review.objection_to(preparation.wanted()[index])) {
      auto& [validator, failure] = *objection;
      if (!failure.position) failure.message = validator + ": " + failure.message;
      result.fail(std::move(failure));
    }
    if (preparation.package().validators.empty())
      result.fail(shared_failure("its package has no input validator", "there is no input validator"));
    if (!faults.empty())
      result.fail(shared_failure(io::printable(faults[0].file) + " could not run: " + faults[0].text,
                                 "a validator could not run"));
  }
  return results;
}

}  // namespace casemill::package
