#include "pipeline/judge/arbiter.h"

#include <fmt/format.h>

#include "pipeline/answers/stored_answer.h"
#include "pipeline/judge/kattis_feedback.h"
#include "pipeline/judge/testlib.h"

namespace casemill {

// One test, from its first pass to its last.
class Arbiter::Dialogue {
 public:
  Dialogue(const Arbiter& arbiter, const Runner& runner, const Exhibit& exhibit, Slot& slot)
      : arbiter_(arbiter), rules_(arbiter.rules_), runner_(runner), exhibit_(exhibit), slot_(slot) {}

  // The jury's programs keep state, so a doubtful run is repeated from the first pass on.
  Hearing hold() {
    Hearing hearing = hold_once();
    if (is_doubtful_) slot_.alone([&] { hearing = hold_once(); });
    return hearing;
  }

 private:
  Hearing hold_once() {
    io::File::create(exhibit_.output).close();
    return rules_.interactor.given.empty() ? with_output_validator() : with_interactor();
  }

  Exchange converse(const io::Run& host, int accepting_status) {
    Exchange exchange = runner_.converse(host, accepting_status, is_patient_, slot_);
    is_patient_ |= exchange.was_kept_waiting;
    is_doubtful_ |= exchange.was_kept_waiting || exchange.attempt.is_doubtful;
    return exchange;
  }

  // CMD input log [answer]
  Hearing with_interactor() {
    const Program& program = arbiter_.interactor_;
    io::CommandLine paths{program.argument_for(exhibit_.input), program.argument_for(exhibit_.output)};
    if (!exhibit_.answer.path.empty()) paths.push_back(program.argument_for(exhibit_.answer.path));
    const Exchange exchange = converse(ToolRun(program, paths, arbiter_.scratch_).run, 0);
    if (exchange.attempt.verdict != Verdict::kAccepted) return {exchange.attempt};
    Ruling ruling = testlib_ruling(exchange.interactor, "interactor", rules_.checker.marking);
    if (ruling.accepts && has_log_to_judge()) ruling = arbiter_.checker().judge(exhibit_, slot_);
    return {exchange.attempt, ruling};
  }

  // Many interactors judge by themselves, and then the log or the answer is empty.
  [[nodiscard]] bool has_log_to_judge() const {
    if (rules_.interaction == Interaction::kWithInteractorAlone || exhibit_.answer.path.empty()) return false;
    return arbiter_.checker().comparison() == nullptr ||
           (!is_blank(io::File::open(exhibit_.output)) && !is_blank(exhibit_.answer.open()));
  }

  Hearing with_output_validator() {
    const KattisFeedback feedback(arbiter_.scratch_);
    std::optional<io::ScratchPath> next_input;
    SolutionUsage most;
    for (int pass = 1;; ++pass) {
      Hearing hearing = run_pass(feedback, next_input ? next_input->path() : exhibit_.input);
      SolutionUsage& usage = hearing.attempt.usage;
      most = {std::max(most.cpu_seconds, usage.cpu_seconds), std::max(most.peak_bytes, usage.peak_bytes)};
      usage = most;
      if (rules_.most_passes == 1) return hearing;
      next_input = feedback.take_next_input();
      if (next_input && !hearing.ruling.accepts)
        throw io::Error("the output validator rejects it, and yet asks for another pass");
      if (hearing.attempt.verdict != Verdict::kAccepted || !hearing.ruling.accepts) {
        (hearing.ruling.accepts ? hearing.attempt.description : hearing.ruling.reason) +=
            fmt::format(" (in pass {})", pass);
        return hearing;
      }
      if (!next_input) return hearing;
      if (pass == rules_.most_passes)
        throw io::Error(fmt::format("the output validator asks for more than the {} passes allowed", pass));
    }
  }

  Hearing run_pass(const KattisFeedback& feedback, const std::string& input) {
    const std::string answer = exhibit_.answer.path.empty() ? "/dev/null" : exhibit_.answer.path;
    ToolRun validator = feedback.prepare(arbiter_.checker_program_, input, answer, rules_.checker.arguments);
    if (rules_.interaction == Interaction::kWithChecker) {
      const Exchange exchange = converse(validator.run, kKattisAccepts);
      if (exchange.attempt.verdict != Verdict::kAccepted) return {exchange.attempt};
      return {exchange.attempt, feedback.ruling(exchange.interactor)};
    }
    const io::ScratchPath output(arbiter_.scratch_);
    Attempt attempt;
    output.fill([&](const io::File& file) { attempt = runner_.run(io::File::open(input), file, slot_); });
    if (attempt.verdict != Verdict::kAccepted) return {attempt};
    const io::File printed = output.open();
    validator.run.input = &printed;
    return {attempt, feedback.ruling(slot_.run(validator.run))};
  }

  const Arbiter& arbiter_;
  const Rules& rules_;
  const Runner& runner_;
  const Exhibit& exhibit_;
  Slot& slot_;
  bool is_doubtful_ = false;
  bool is_patient_ = false;  // See Runner::converse.
};

Arbiter::Arbiter(const Rules& rules, Program checker, Program interactor, const io::ScratchDirectory& scratch)
    : rules_(rules),
      checker_program_(std::move(checker)),
      interactor_(std::move(interactor)),
      checker_(make_checker(rules.checker, checker_program_, scratch)),
      scratch_(scratch) {}

Hearing Arbiter::hold_dialogue(const Runner& runner, const Exhibit& exhibit, Slot& slot) const {
  return Dialogue(*this, runner, exhibit, slot).hold();
}

}  // namespace casemill
