#pragma once

#include <string>

#include "pipeline/judge/rules.h"

namespace casemill {

// One run of a solution, before its output is looked at.
struct Attempt {
  Verdict verdict = Verdict::kAccepted;
  std::string description;  // Of a verdict other than kOk.
  SolutionUsage usage;
  std::string exception;   // An uncaught one, which it survived with status 0. Empty if there was none.
  std::string why_blank;   // If its output holds no token, the likely cause. Otherwise empty.
  bool has_output = true;  // False if it left no file of the name that was due.
  bool left_output_open = false;  // See io::RunUsage.
  bool was_stopped = false;       // So it would have taken longer than `usage` says.
  bool is_doubtful = false;       // Its verdict could be due to what ran beside it.

  static constexpr std::string_view kLeftOpen =
      "the solution left behind an idle process that could still have added to its output, and that was "
      "killed";

  // What may explain a wrong output, as an ending for its message. Empty if nothing is known.
  [[nodiscard]] std::string likely_cause() const;
};

// A run with an interactor.
struct Exchange {
  Attempt attempt;  // It has no verdict of its own if the interactor gave up on it first.
  io::RunResult interactor;
  bool was_kept_waiting = false;  // It ran out of wall time while the interactor was at work.
};

// Runs one solution under one set of rules. Calls may overlap.
class Runner {
 public:
  struct Settings {
    bool has_fresh_directory = false;  // The rules may imply it. Otherwise it runs in casemill's own.
    bool exception_is_fatal = false;   // Also with status 0: for an output that is to be an answer.
    std::optional<double> time_limit;  // In place of the rules' own.
    double overtime = 1;               // It may go on for this many time limits, to show how slow it is.
  };

  // `rules` and `scratch` must outlive the runner.
  Runner(Program program, const Rules& rules, Settings settings, const io::ScratchDirectory& scratch);

  // `input` must stand at its start, and `output` be an empty regular file. A run whose verdict could
  // be due to its neighbours is repeated alone, so the verdict does not depend on the number of slots.
  //
  // Throws: io::Error, when the fault is not the solution's.
  [[nodiscard]] Attempt run(const io::File& input, const io::File& output, Slot& slot) const;

  // Once only, and stopped at the limit: for a caller that takes any failure to mean "run it properly".
  [[nodiscard]] Attempt try_once(const io::File& input, const io::File& output, Slot& slot) const;

  // Once only, with its standard streams joined to the interactor's, which accepts by ending with that
  // status. With `is_patient`, all the time that the interactor may use is added to the limit on wall time.
  [[nodiscard]] Exchange converse(const io::Run& interactor, int accepting_status, bool is_patient,
                                  Slot& slot) const;

  [[nodiscard]] Runner with_time_limit(double seconds) const;

  [[nodiscard]] const SolutionLimits& limits() const { return limits_; }
  [[nodiscard]] const io::ScratchDirectory& scratch() const { return scratch_; }

 private:
  [[nodiscard]] io::RunLimits run_limits() const;
  [[nodiscard]] Attempt execute(const io::File& input, const io::File& output, double cpu_allowed,
                                Slot& slot) const;
  [[nodiscard]] Attempt assess(const io::RunResult& result, int slots) const;
  [[nodiscard]] Attempt verdict_on(const io::RunResult& result) const;
  [[nodiscard]] std::string explain_blank(const RunDirectory* directory, bool has_output) const;

  const NamedFiles& files_;
  SolutionLimits limits_;
  Settings settings_;
  std::vector<Belonging> belongings_;
  io::Run prototype_;  // Each run starts as a copy of it.
  const io::ScratchDirectory& scratch_;
};

}  // namespace casemill
