#include "pipeline/judge/test_job.h"

#include <fmt/format.h>

#include <cmath>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "io/base/wording.h"
#include "pipeline/answers/stored_answer.h"
#include "pipeline/games/file_solver.h"
#include "pipeline/judge/failing_case.h"
#include "pipeline/judge/input_check.h"
#include "pipeline/judge/split_run.h"

namespace casemill {
namespace {

using Goal = Task::Goal;

class TestRun : private TestJob {
 public:
  TestRun(const TestJob& job, Slot& slot, TestOutcome& outcome)
      : TestJob(job), slot_(slot), outcome_(outcome), result_(outcome.result), input_(test.open()) {}

  void run() {
    choose_answer();
    read_input();
    if (task.goal == Goal::kCheck && !answer_ && !arbiter.rules().interactor.given.empty())
      answer_ = {"/dev/null", "an empty answer"};
    if (task.goal == Goal::kCheck && !answer_) return report_missing_answer(test, result_);
    if (runner == nullptr) return judge_built_in_solver();
    open_output();
    is_dialogue() ? hold_dialogue() : run_submission();
    if (attempt_.verdict != Verdict::kAccepted || !ruling_.accepts) return report_verdict();
    warn_of_flaws();
    if (task.makes_answers()) keep_output();
  }

 private:
  void choose_answer() {
    const bool wants_stored = task.goal == Goal::kCheck || task.goal == Goal::kCheckIfAnswered;
    // An answer that has appeared since the start may be a solution's own doing.
    if (wants_stored && has_stored_answer(test) && guard.had_stored_answer()) answer_ = test.stored_answer;
    const bool may_ask_solver = task.goal == Goal::kCheck || task.goal == Goal::kCheckAgainstSolver;
    if (may_ask_solver && suite.solver != nullptr && (!answer_ || runner == nullptr))
      solved_.emplace(scratch);
    if (solved_ && runner != nullptr) answer_ = {solved_->path(), "the built-in solver's answer"};
  }

  void read_input() {
    const io::Timed timed(times.reading);
    InputCheck check{suite.reading, suite.problem, runner != nullptr};
    if (!solved_) return check_input(input_, check, result_);
    solved_->fill([&](const io::File& file) {
      check.solver = suite.solver;
      check.answers = [&](std::string_view text) { file.write(text); };
      check_input(input_, check, result_);
    });
  }

  void judge_built_in_solver() {
    judge(solved_->path());
    guard.expect_unchanged();
    if (!ruling_.accepts) result_.fail({Severity::kBadData, ruling_.reason}, Verdict::kWrongAnswer);
  }

  // An output that is to be an answer is written beside it, which saves copying it there.
  void open_output() {
    if (task.goal == Goal::kWrite) {
      staged_.emplace(test.answer.path, io::StagedOutput::Options{.durable = task.policy.durable});
    } else {
      unstaged_ = io::File::create(unstaged_path_.emplace(scratch).path());
    }
  }

  [[nodiscard]] const io::File& output() const { return staged_ ? staged_->file() : unstaged_; }

  const PartRunner& parts() {
    return parts_ ? *parts_ : parts_.emplace(*runner, index_.emplace(test.input, suite.reading));
  }

  [[nodiscard]] bool is_dialogue() const { return arbiter.rules().is_dialogue(); }

  void hold_dialogue() {
    const io::Timed timed(times.running);
    const io::ScratchPath log(scratch);
    Hearing hearing = arbiter.hold_dialogue(
        *runner, {test.input.path, log.path(), answer_.value_or(io::NamedPath{})}, slot_);
    attempt_ = std::move(hearing.attempt);
    result_.usage = attempt_.usage;
    take_ruling(std::move(hearing.ruling));
    guard.expect_unchanged();
    io::copy_whole(log.open(), output());
  }

  // A split run can only pass: every failure is confirmed on the whole input.
  void run_submission() {
    if (task.splits) {
      const auto split = [&] { return run_split(parts(), output(), slot_, result_.notes); };
      if (run_and_judge(split) && ruling_.accepts) return;
      output().clear();
    }
    run_and_judge([&] { return std::optional(runner->run(input_, output(), slot_)); });
  }

  // Returns false if `make_attempt` gives none.
  template <class MakeAttempt>
  bool run_and_judge(MakeAttempt make_attempt) {
    const io::Stopwatch stopwatch;
    std::optional<Attempt> attempt = make_attempt();
    times.running += stopwatch.seconds();
    if (!attempt) return false;
    attempt_ = *std::move(attempt);
    result_.usage = attempt_.usage;
    ruling_ = {};
    guard.expect_unchanged();
    // A network file system reports a full disk only when a descriptor is closed.
    if (!staged_) unstaged_.read_from(0).close();
    if (attempt_.verdict == Verdict::kAccepted && answer_) judge(unstaged_path_->path());
    return true;
  }

  void judge(const std::string& output_path) {
    const io::Timed timed(times.judging);
    take_ruling(arbiter.checker().judge({test.input.path, output_path, *answer_}, slot_));
  }

  void take_ruling(Ruling ruling) {
    ruling_ = std::move(ruling);
    if (ruling_.score && !std::isnan(*ruling_.score)) result_.score = ruling_.score;
  }

  void report_verdict() {
    const bool is_wrong = attempt_.verdict == Verdict::kAccepted;
    result_.fail({Severity::kBadData, is_wrong ? ruling_.reason : attempt_.description},
                 is_wrong ? Verdict::kWrongAnswer : attempt_.verdict);
    const std::size_t reason_size = result_.failures[0].message.size();
    if (is_wrong) result_.failures[0].message += attempt_.likely_cause();
    if (suite.reading.layout != nullptr && !is_dialogue()) trace();
    Failure& failure = result_.failures[0];
    if (failure.case_number == 0 && ruling_.mismatch)
      failure.message.insert(reason_size, ' ' + ruling_.lines);
  }

  void trace() {
    const io::Timed timed(times.tracing);
    FailedTest failed{test, output(), ruling_, arbiter.checker(), answer_ ? &*answer_ : nullptr};
    if (solved_) {
      failed.oracle = [&](io::File input, const TextSink& write) {
        solve_serially(std::move(input), suite.reading, *suite.solver, write);
      };
    }
    name_failing_case(failed, parts(), task.trace_budget, task.saved, slot_, result_);
    if (Failure& failure = result_.failures[0]; task.shrink && failure.case_number > 0) {
      failure.message += task.shrink(
          {task.saved->stem_of(test, failure.case_number), result_.verdict, *runner, arbiter.checker()},
          slot_);
    }
  }

  void warn_of_flaws() {
    if (!ruling_.warning.empty()) result_.warnings.push_back(ruling_.warning);
    if (attempt_.left_output_open) result_.warnings.emplace_back(Attempt::kLeftOpen);
    if (!attempt_.exception.empty())
      result_.warnings.push_back("the solution passed despite an uncaught exception: " + attempt_.exception);
  }

  void keep_output() {
    const io::Timed timed(times.judging);
    if (!is_fit_for_an_answer()) return;
    if (staged_) {
      commit_answer(*staged_, test.answer.path, task.policy, result_);
      guard.note_new_answer();
    } else {
      outcome_.output = std::move(unstaged_path_);
    }
  }

  // An output that is blank, or has fewer tokens than cases, is more likely a mishap than an answer.
  bool is_fit_for_an_answer() {
    const std::uint64_t due =
        suite.solver != nullptr && suite.solver->spec().always_prints() ? result_.cases : 0;
    if (attempt_.why_blank.empty()) {
      const std::uint64_t tokens = due > 1 ? io::OutputReader(output().read_from(0)).skip_tokens(due) : due;
      if (tokens < due)
        result_.warnings.push_back(fmt::format("the solution printed only {} for {}",
                                               io::counted(tokens, "token"), io::counted(due, "case")));
      return true;
    }
    if (suite.reading.layout != nullptr && result_.cases == 0 && !is_answered()) return true;
    const std::string objection =
        due > 0         ? "; every case of this problem has an answer"
        : is_answered() ? fmt::format("; {} is not empty, and is kept", io::printable(test.answer.name))
                        : "";
    if (objection.empty() && attempt_.has_output) {
      result_.warnings.push_back("its answer is empty: " + attempt_.why_blank);
      return true;
    }
    result_.fail({Severity::kBadData, attempt_.why_blank + objection}, Verdict::kWrongAnswer);
    return false;
  }

  // Whether the output would take the place of an answer that is not empty.
  [[nodiscard]] bool is_answered() const {
    return staged_ && io::status_of(test.answer.path) &&
           !is_blank(test.answer.open(), io::Leniency::kEncodingAndSpaces);
  }

  Slot& slot_;
  TestOutcome& outcome_;
  FileResult& result_;
  const io::File input_;
  std::optional<io::NamedPath> answer_;    // What the output is judged against, if anything.
  std::optional<io::ScratchPath> solved_;  // The built-in solver's answers, if they are needed.

  std::optional<io::StagedOutput> staged_;
  std::optional<io::ScratchPath> unstaged_path_;
  io::File unstaged_;

  std::optional<CaseIndex> index_;
  std::optional<PartRunner> parts_;
  Attempt attempt_;
  Ruling ruling_;
};

}  // namespace

TestOutcome run_test_job(const TestJob& job, Slot& slot) {
  const io::Stopwatch stopwatch;
  TestOutcome outcome{{.input = job.test.input.name, .bytes = job.test.size()}};
  try {
    if (!job.test.error.empty()) throw io::Error(job.test.error, job.test.input.name);
    // An answer that has appeared since the start may be a solution's own doing.
    if (job.guard.had_answer() && job.task.policy.skips(job.test.answer.path)) {
      outcome.result.verdict = Verdict::kNotRun;
    } else {
      TestRun(job, slot, outcome).run();
    }
  } catch (...) {
    outcome.result.fail(current_failure());
  }
  outcome.result.seconds = stopwatch.seconds();
  return outcome;
}

}  // namespace casemill
