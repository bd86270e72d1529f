#include <fmt/format.h>

#include "io/base/stopwatch.h"
#include "pipeline/answers/stored_answer.h"
#include "pipeline/tasks/blank_outputs.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {
namespace {

class AnswerMaker final : public PackageTask {
 public:
  AnswerMaker(Plan& plan, WritePolicy policy, bool prints, CaseHandling cases)
      : plan_(plan),
        package_(plan.package()),
        policy_(std::move(policy)),
        prints_(prints),
        cases_(std::move(cases)) {
    plan.inputs();
    // Nothing is built for a package that has nothing to solve.
    if (std::ranges::all_of(plan.wanted(), [&](std::size_t test) { return skips(test); })) return;
    plan.model();
    if (!package_.model_solutions.empty()) plan.judges();
  }

  TestResult run(std::size_t test, Slot& slot) override {
    if (skips(test)) return skipped(test);
    const Build& model = plan_.model_build();
    if (!model.has_succeeded()) throw shared_failure(model.summary(), "there is no main solution to run");

    TestRequest request = plan_.request_for(test, model.program);
    request.answer = {};
    request.makes_answer = true;
    const io::TestFile& file = package_.tests[test].file;
    const bool keeps = keeps_answer(test);
    TestResult result = prints_ ? run_and_trace(request, file, cases_, slot)
                        : keeps ? review_answer(request, file, slot)
                                : write_answer(request, test, slot);
    if (prints_ || keeps) is_suspiciously_blank(test, result);
    if (plan_.prepared(test).is_generated && !result.has_failed())
      result.warnings.emplace_back(
          "it is absent, and was generated only to be solved; casemill gen writes it");
    return result;
  }

  std::vector<LateFailure> conclude() override {
    std::vector<LateFailure> failures = blanks_.failures(1);
    if (!failures.empty()) return failures;
    for (const auto& [test, output] : blank_answers_) {
      FileResult result;
      try {
        io::StagedOutput staged(destination_of(test), {.durable = policy_.durable});
        io::copy_whole(output.open(), staged.file());
        commit(staged, test, result);
      } catch (...) {
        result.fail(current_failure());
      }
      if (result.has_failed()) failures.push_back({test, result.failures[0]});
    }
    return failures;
  }

 private:
  [[nodiscard]] bool skips(std::size_t test) const {
    const Test& declared = package_.tests[test];
    const bool needs_no_answer = !package_.is_plain_folder() && declared.answer.empty();
    // An answer that has appeared since the start may be the work of a solution.
    const bool has_answer = plan_.guard(test).knows(declared.file.answer.path);
    return needs_no_answer ||
           (has_answer && (package_.model_solutions.empty() || policy_.skips(declared.file.answer.path)));
  }

  [[nodiscard]] TestResult skipped(std::size_t test) const {
    TestResult result;
    result.verdict = Verdict::kNotRun;
    if (package_.model_solutions.empty() && !policy_.resumes && test == plan_.wanted()[0])
      result.warnings.emplace_back("its package has no main solution, so its answers are not looked at");
    return result;
  }

  // Only what the solution or an interactor writes can take the place of an answer.
  [[nodiscard]] bool is_output_an_answer(std::size_t test) const {
    return package_.answers_are_outputs || !package_.rules_of(test).interactor.given.empty();
  }

  // In a package, the checker decides whether an existing answer agrees. In a plain folder, commit_answer
  // does.
  [[nodiscard]] bool keeps_answer(std::size_t test) const {
    return !package_.is_plain_folder() && io::status_of(package_.tests[test].file.answer.path) &&
           !(policy_.replaces && is_output_an_answer(test));
  }

  // The checker must accept the model solution's output as an answer to itself.
  TestResult run_model(const TestRequest& request, const io::TestFile& file, Slot& slot) const {
    TestResult result = run_and_trace(request, file, cases_, slot);
    if (result.has_failed() || !package_.answers_are_outputs || !request.judge.has_checker_program())
      return result;
    const std::string output = request.judge.path_of(*result.output);
    const CheckerResult own =
        request.judge.check({request.input.path, output, {output, file.answer.name}}, slot);
    if (!own.accepts)
      result.fail({Severity::kBadData, "the main solution fails: " + own.reason}, Verdict::kWrongAnswer);
    return result;
  }

  // An input with no cases has every reason to get a blank answer.
  bool is_suspiciously_blank(std::size_t test, const TestResult& result) {
    const bool has_no_cases = cases_.input_check.reading.layout != nullptr && result.cases == 0;
    return !cases_.allows_short_output && !has_no_cases && blanks_.note(test, result);
  }

  // The links of a package stay inside it, so a link to an answer that is yet to be written can be followed.
  [[nodiscard]] std::string destination_of(std::size_t test) const {
    const std::string& path = package_.tests[test].file.answer.path;
    return package_.is_plain_folder() || io::status_of(path) ? path : io::destination_of(path);
  }

  void commit(io::StagedOutput& staged, std::size_t test, FileResult& result) const {
    const io::ScopedTimer timer(plan_.context().judging);
    const io::NamedPath& answer = package_.tests[test].file.answer;
    commit_answer(staged, {destination_of(test), answer.name}, policy_, result);
    plan_.guard(test).note_written(answer, policy_.replaces);
  }

  TestResult write_answer(TestRequest request, std::size_t test, Slot& slot) {
    const io::TestFile& file = package_.tests[test].file;
    if (!is_output_an_answer(test) && !package_.rules_of(test).is_interactive_or_multi_pass())
      throw shared_failure("the package says that its answers are not outputs", "an answer cannot be made");
    io::StagedOutput staged(destination_of(test), {.durable = policy_.durable});
    request.destination = &staged.file();
    request.replaced_answer = file.answer;
    TestResult result = run_model(request, file, slot);
    if (is_suspiciously_blank(test, result)) {
      io::ScratchPath copy(plan_.context().scratch);
      copy.fill([&](const io::File& blank) { io::copy_whole(staged.file(), blank); });
      const std::scoped_lock lock(mutex_);
      blank_answers_.emplace(test, std::move(copy));
    } else if (!result.has_failed()) {
      commit(staged, test, result);
    }
    return result;
  }

  // The checker gets the stored answer as an output too, because many checkers never read the answer.
  TestResult review_answer(TestRequest request, const io::TestFile& file, Slot& slot) const {
    const Judge& judge = request.judge;
    const bool is_interactive = judge.rules().is_interactive_or_multi_pass();
    if (is_interactive) request.answer = file.answer;
    TestResult result = run_model(request, file, slot);
    if (result.has_failed() || is_interactive) return result;

    const std::string output = judge.path_of(*result.output);
    CheckerResult decision;
    try {
      if (package_.answers_are_outputs && judge.has_checker_program() && !is_blank(file.answer.open()))
        decision = judge.check({request.input.path, file.answer.path, {output, file.answer.name}}, slot);
      if (decision.accepts) decision = judge.check({request.input.path, output, file.answer}, slot);
    } catch (const io::Error& error) {
      decision = {false, error.what()};
    }
    if (!decision.warning.empty()) result.warnings.push_back(decision.warning);
    if (!decision.accepts) {
      report_kept_answer(file.answer.name, 0,
                         decision.mismatch
                             ? fmt::format("from the main solution, {} {}", decision.reason, decision.lines)
                             : decision.reason,
                         result);
    }
    return result;
  }

  const Plan& plan_;
  const Package& package_;
  WritePolicy policy_;
  bool prints_;
  CaseHandling cases_;
  BlankOutputs blanks_;
  std::mutex mutex_;
  std::map<std::size_t, io::ScratchPath>
      blank_answers_;  // They are written only once some output has had text.
};

}  // namespace

Task solve_task(const WritePolicy& policy, bool prints, const CaseHandling& cases) {
  const auto start = [=](Plan& plan, const Progress&) {
    return std::make_unique<AnswerMaker>(plan, policy, prints, cases);
  };
  return {.start = start, .prints = prints, .replaces_answers = policy.replaces};
}

}  // namespace casemill
