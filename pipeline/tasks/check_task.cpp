#include "io/base/stopwatch.h"
#include "pipeline/answers/stored_answer.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {
namespace {

class SolutionCheck {
 public:
  SolutionCheck(const Plan& plan, ProgramSource solution, Reference reference, CaseHandling cases)
      : plan_(plan), solution_(std::move(solution)), reference_(reference), cases_(std::move(cases)) {}

  TestResult operator()(std::size_t test, Slot& slot) const {
    const io::TestFile& file = plan_.package().tests[test].file;
    const Build& build = plan_.built(solution_);
    if (!build.has_succeeded()) throw shared_failure(build.summary(), "the solution cannot be built");
    TestRequest request = plan_.request_for(test, build.program);
    if (reference_ == Reference::kSolver || reference_ == Reference::kNothing) request.answer = {};
    const bool needs_answer = request.answer.path.empty() &&
                              (reference_ == Reference::kStoredOrSolver || reference_ == Reference::kSolver);

    if (solution_.given.empty()) return needs_answer ? without_answer(file) : check_solver(request, slot);
    if (!needs_answer) return run_and_trace(request, file, cases_, slot);
    if (reference_ == Reference::kStoredOrSolver) expect_answer_to_be_absent(file);
    if (cases_.input_check.solver != nullptr) return check_against_solver(request, file, slot);
    if (request.judge.rules().interactor.given.empty()) return without_answer(file);
    request.answer = {"/dev/null", "an empty answer"};
    return run_and_trace(request, file, cases_, slot);
  }

 private:
  // Throws if the answer is out of reach, as in a folder that may not be searched.
  static void expect_answer_to_be_absent(const io::TestFile& file) { std::ignore = has_stored_answer(file); }

  static TestResult without_answer(const io::TestFile& file) {
    TestResult result;
    report_missing_answer(file, result);
    return result;
  }

  TestResult check_against_solver(TestRequest request, const io::TestFile& file, Slot& slot) const {
    const io::ScratchPath answer(plan_.context().scratch);
    request.answer = {answer.path(), "the built-in solver's answer"};
    TestResult result;
    answer.fill([&](const io::File& solved) {
      result = run_and_trace(request, file, cases_, slot, [&](std::string_view text) { solved.write(text); });
    });
    return result;
  }

  // No solution runs: the built-in solver's answers go before the checker.
  TestResult check_solver(const TestRequest& request, Slot& slot) const {
    TestResult result;
    const io::ScratchPath output(plan_.context().scratch);
    output.fill([&](const io::File& solved) {
      const io::ScopedTimer timed(plan_.context().reading);
      InputCheck check = cases_.input_check;
      check.is_for_a_program = false;
      check.answers = [&](std::string_view text) { solved.write(text); };
      check_input(request.input.open(), check, result);
    });
    result.decision = request.judge.check({request.input.path, output.path(), request.answer}, slot);
    result.record_verdict();
    return result;
  }

  const Plan& plan_;
  ProgramSource solution_;
  Reference reference_;
  CaseHandling cases_;
};

}  // namespace

Task check_task(const ProgramSource& solution, Reference reference, const CaseHandling& cases) {
  return {[=](Plan& plan, const Progress&) -> TestJob {
    const ProgramSource source = with_additions(solution, plan.package().additions);
    plan.build(source);
    plan.judges();
    plan.answers();
    return SolutionCheck(plan, source, reference, cases);
  }};
}

}  // namespace casemill
