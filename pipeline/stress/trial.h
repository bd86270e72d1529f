#pragma once

// Running a solution on one input that has no stored answer.

#include <optional>

#include "pipeline/judge/run_test.h"

namespace casemill::stress {

// An input, and the result of running the solution on it.
struct Trial {
  explicit Trial(const io::ScratchDirectory& scratch) : input(scratch) {}

  io::ScratchPath input;
  std::optional<OutputFile> output;  // Empty if the solution was not run.
  std::optional<OutputFile> answer;
  Verdict verdict = Verdict::kAccepted;  // kError means that something other than the solution failed.
  std::string description;
  std::uint64_t cases = 0;            // 0 if unknown.
  std::optional<std::size_t> digest;  // A hash of the input, if it comes from a generator.
  double solution_seconds = 0;
  double reference_seconds = 0;
  bool has_blank_reference = false;  // The reference printed no token.

  void fail(Verdict how, std::string why) {
    verdict = how;
    description = std::move(why);
  }
  void remove_files() {
    const io::ScratchPath gone = std::move(input);
    output.reset();
    answer.reset();
  }
  // Writes STEM.in, and STEM.ans if there is an answer. Throws io::Error.
  void save_as(const std::string& stem) const;
};

// Answers new inputs, with the reference solution or else with the built-in solver. There may be neither.
class Oracle {
 public:
  // The reference uses the named files of `rules`, with generous limits. It is absent if its command is
  // empty. `solver` may be null. Both it and `context` must outlive the oracle.
  Oracle(Program reference, const Rules& rules, const CaseSolver* solver, const Reading& reading,
         RunContext& context);

  [[nodiscard]] bool exists() const { return !reference_.command.empty() || solver_ != nullptr; }
  // Gives the trial its answer, or else the verdict kError. Calls may overlap. Requires: exists().
  void answer(Trial& trial, Slot& slot) const;

 private:
  Program reference_;
  Rules rules_;
  Judge judge_;
  const CaseSolver* solver_;
  Reading reading_;
};

// Calls may overlap. What it refers to must outlive it.
struct TrialRunner {
  const Program& solution;
  const Judge& judge;
  const Oracle& oracle;
  std::optional<double> time_limit;  // Replaces the limit in the judge's rules.

  // If set, it is asked about the input of each trial that fails. If it says no, the trial gets kNotRun.
  std::function<bool(const Trial&, Slot&)> is_valid;

  // Fills in a trial that has only its input. With `sought`, it stops as soon as that verdict is ruled out.
  void run(Trial& trial, Slot& slot, std::optional<Verdict> sought = {}) const;

  // Without an oracle, a checker program is given an empty answer.
  [[nodiscard]] bool judges_outputs() const { return oracle.exists() || judge.has_checker_program(); }
  [[nodiscard]] const io::ScratchDirectory& scratch() const { return judge.context().scratch; }

 private:
  void run_and_judge(Trial& trial, Slot& slot, std::optional<Verdict> sought) const;
};

}  // namespace casemill::stress
