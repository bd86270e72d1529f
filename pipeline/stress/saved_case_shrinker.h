#pragma once

#include "pipeline/stress/trial.h"
#include "pipeline/validate/input_validator.h"

namespace casemill::stress {

// Shrinks the cases that `check` has saved. A stored answer does not fit a changed input, so an oracle is
// needed.
class SavedCaseShrinker {
 public:
  // Each case gets at most `seconds`. `problem` and `oracle` must outlive the shrinker.
  SavedCaseShrinker(const Problem& problem, const Reading& reading, const Oracle& oracle, double seconds)
      : oracle_(oracle), validator_(problem, reading, InputValidator::Form::kAny), seconds_(seconds) {}

  // Replaces STEM.in, on which `request` failed with `verdict`, by the smallest input that fails in the same
  // way. Returns a suffix for the message of the failure. Calls may overlap.
  [[nodiscard]] std::string shrink(const std::string& stem, Verdict verdict, const TestRequest& request,
                                   Slot& slot);

 private:
  const Oracle& oracle_;
  InputValidator validator_;
  const double seconds_;
};

}  // namespace casemill::stress
