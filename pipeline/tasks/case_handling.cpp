#include "pipeline/tasks/case_handling.h"

#include "io/base/stopwatch.h"
#include "pipeline/games/file_solver.h"
#include "pipeline/trace/failing_case.h"

namespace casemill {
namespace {

void trace(const TestRequest& request, const io::TestFile& file, const CaseHandling& cases,
           TestResult& result, Slot& slot) {
  const io::ScopedTimer timed(request.judge.context().tracing);
  const InputCheck& check = request.input_check;
  FailedTest failed{file, result.output->file(), result.decision, request.judge.checker(),
                    request.answer.path.empty() ? nullptr : &request.answer};
  if (check.answers) {
    failed.oracle = [&](io::File input, const TextSink& write) {
      solve_serially(std::move(input), check.reading, *check.solver, write);
    };
  }
  const Runner runner = request.runner();
  const CaseIndex index(request.input, check.reading);
  name_failing_case(failed, {runner, index}, cases.trace_budget, cases.saved, slot, result);

  Failure& failure = result.failures[0];
  if (failure.case_number == 0) return;
  // The number of the case says more than that of the line, which follows the reason.
  if (result.decision.mismatch)
    failure.message.erase(result.decision.reason.size(), 1 + result.decision.lines.size());
  if (cases.shrink)
    failure.message +=
        cases.shrink(cases.saved->stem_of(file, failure.case_number), result.verdict, request, slot);
}

}  // namespace

TestResult run_and_trace(TestRequest request, const io::TestFile& file, const CaseHandling& cases, Slot& slot,
                         const TextSink& solver_answers) {
  request.input_check = cases.input_check;
  request.input_check.answers = solver_answers;
  request.splits = cases.splits;
  request.allows_short_answer = cases.allows_short_output;
  TestResult result = run_test(request, slot);

  const bool has_case_to_find =
      result.has_verdict() && (result.outcome.verdict != Verdict::kAccepted || !result.decision.accepts);
  if (!has_case_to_find || cases.input_check.reading.layout == nullptr ||
      request.judge.rules().is_interactive_or_multi_pass())
    return result;
  try {
    trace(request, file, cases, result, slot);
  } catch (...) {
    result.fail(current_failure());
  }
  return result;
}

}  // namespace casemill
