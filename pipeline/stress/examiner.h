// Trying a solution on one input that has no stored answer.
#pragma once

#include <optional>
#include <string>

#include "pipeline/games/case_solver.h"
#include "pipeline/judge/checker.h"
#include "pipeline/judge/runner.h"

namespace casemill::stress {

// An input, and what came of it.
struct Trial {
  explicit Trial(const io::ScratchDirectory& scratch) : input(scratch) {}

  io::ScratchPath input;
  std::optional<io::ScratchPath> output;  // The solution's, if it was run.
  std::optional<io::ScratchPath> answer;

  Verdict verdict = Verdict::kAccepted;  // kError is not the solution's fault.
  std::string description;

  std::uint64_t cases = 0;  // 0 where that is not known.
  double solution_seconds = 0;
  double reference_seconds = 0;
  bool has_blank_reference = false;  // It printed no token.

  void fail(Verdict how, std::string why) {
    verdict = how;
    description = std::move(why);
  }
  void remove_files() {
    const io::ScratchPath gone = std::move(input);
    output.reset();
    answer.reset();
  }
};

// Where answers come from. The reference comes first, and there may be neither.
struct Truth {
  const Runner* reference = nullptr;
  const CaseSolver* solver = nullptr;
  Reading reading;

  [[nodiscard]] bool exists() const { return reference != nullptr || solver != nullptr; }
};

// What it refers to must outlive it. Calls may overlap.
struct Examiner {
  const Runner& solution;
  const Checker& checker;
  const Truth& truth;

  // Fills in the trial from its input. With `sought`, it stops as soon as that verdict is ruled out.
  // Throws io::Error only for a fault of the machine's, such as a full disk.
  void examine(Trial& trial, Slot& slot, std::optional<Verdict> sought = {}) const;

  // Without a truth, a checker that is a program is given an empty answer.
  [[nodiscard]] bool judges_outputs() const { return truth.exists() || checker.comparison() == nullptr; }
};

}  // namespace casemill::stress
