#include "pipeline/package/answer_maker.h"

#include <fmt/format.h>

#include "io/base/stopwatch.h"
#include "pipeline/answers/stored_answer.h"

namespace casemill::package {
namespace {

class AnswerMaker {
 public:
  AnswerMaker(const Preparation& preparation, const WritePolicy& policy, std::size_t test,
              const io::TestFile& file, FileResult& result, Slot& slot)
      : preparation_(preparation),
        package_(preparation.package()),
        policy_(policy),
        test_(test),
        file_(file),
        result_(result),
        slot_(slot),
        arbiter_(preparation.arbiter(package_.tests[test].rules)),
        output_(preparation.scratch()) {}

  void run() {
    const bool has_answer = io::status_of(file_.answer.path).has_value();
    const Build& model = preparation_.model_build();
    if (model.verdict != Verdict::kAccepted)
      throw shared_failure(model.summary(), "there is no main solution to run");
    if (arbiter_ == nullptr)
      throw shared_failure(preparation_.jury_faults()[0].text,
                           "the package's checker or interactor cannot be built");
    // Only what the solution or an interactor writes can take an answer's place.
    const bool is_output = package_.answers_are_outputs || !arbiter_->rules().interactor.given.empty();
    if (!has_answer && !is_output && !arbiter_->rules().is_dialogue())
      throw shared_failure("the package says that its answers are not outputs", "an answer cannot be made");
    const bool keeps_answer = has_answer && !(policy_.replaces && is_output);
    if (!run_model(keeps_answer ? file_.answer.path : "")) return;
    if (keeps_answer) {
      review_stored_answer();
    } else {
      write_answer();
    }
    if (preparation_.ready(test_).is_generated)
      result_.warnings.emplace_back(
          "it is absent, and was generated only to be solved; casemill gen writes it");
  }

 private:
  // False if it fails, which the result then says.
  bool run_model(const std::string& answer) {
    const auto [attempt, ruling] =
        preparation_.run_on(test_, preparation_.model_build().program, {.exception_is_fatal = true},
                            output_.path(), answer, slot_);
    result_.usage = attempt.usage;
    if (attempt.verdict != Verdict::kAccepted) return fail(attempt.description, attempt.verdict);
    if (!attempt.has_output) return fail(attempt.why_blank);
    if (!ruling.accepts) return fail("the main solution fails: " + ruling.reason);
    if (!attempt.why_blank.empty() && policy_.replaces && io::status_of(file_.answer.path) &&
        !is_blank(file_.answer.open()))
      return fail("the main solution printed nothing, so the answer that is there is kept");
    if (!attempt.why_blank.empty()) result_.warnings.emplace_back("the main solution printed nothing");
    if (!package_.answers_are_outputs) return true;
    const Ruling own = judge(output_.path(), output_.path());
    return own.accepts || fail("the main solution fails: " + own.reason);
  }

  // The checker sees it both as the jury's answer and as an output, since many never read the answer.
  void review_stored_answer() {
    if (arbiter_->rules().is_dialogue()) return;
    const std::string& stored = file_.answer.path;
    Ruling ruling;
    try {
      const bool is_output = package_.answers_are_outputs && arbiter_->checker().comparison() == nullptr &&
                             !is_blank(file_.answer.open());
      if (is_output) ruling = judge(stored, output_.path());
      if (ruling.accepts) ruling = judge(output_.path(), stored);
    } catch (const io::Error& error) {
      ruling = {false, error.what()};
    }
    if (!ruling.warning.empty()) result_.warnings.push_back(ruling.warning);
    if (ruling.accepts) return;
    // casemill's own comparison takes the stored answer for what is expected.
    report_kept_answer(file_.answer.name, 0,
                       ruling.mismatch
                           ? fmt::format("from the main solution, {} {}", ruling.reason, ruling.lines)
                           : ruling.reason,
                       result_);
  }

  // A link to an answer that is yet to be written stays a link.
  void write_answer() {
    const std::string path =
        io::status_of(file_.answer.path) ? file_.answer.path : io::destination_of(file_.answer.path);
    io::StagedOutput answer(path, {.durable = policy_.durable});
    io::copy_whole(output_.open(), answer.file());
    commit_answer(answer, path, policy_, result_);
  }

  Ruling judge(const std::string& output, const std::string& answer) {
    const io::Timed timed(preparation_.workshop().judging);
    return arbiter_->checker().judge({preparation_.ready(test_).input, output, {answer, file_.answer.name}},
                                     slot_);
  }

  bool fail(const std::string& why, Verdict verdict = Verdict::kWrongAnswer) {
    result_.fail({Severity::kBadData, why}, verdict);
    return false;
  }

  const Preparation& preparation_;
  const Package& package_;
  const WritePolicy& policy_;
  const std::size_t test_;
  const io::TestFile& file_;
  FileResult& result_;
  Slot& slot_;
  const Arbiter* const arbiter_;
  const io::ScratchPath output_;
};

}  // namespace

void solve_test(const Preparation& preparation, const WritePolicy& policy, std::size_t test,
                const io::TestFile& file, FileResult& result, Slot& slot) {
  const Package& package = preparation.package();
  const bool cannot_review = package.model_solutions.empty() && io::status_of(file.answer.path);
  if (!cannot_review && !policy.skips(file.answer.path) && !package.tests[test].answer.empty())
    return AnswerMaker(preparation, policy, test, file, result, slot).run();
  result.verdict = Verdict::kNotRun;
  if (cannot_review && !policy.resumes && test == preparation.wanted()[0])
    result.warnings.emplace_back("its package has no main solution, so its answers are not looked at");
}

}  // namespace casemill::package
