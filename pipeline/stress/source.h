#pragma once

#include <functional>

#include "pipeline/stress/trial.h"

namespace casemill::stress {

// An input that has been chosen, but not yet written.
struct PendingInput {
  std::size_t level = 0;  // Inputs of a higher level are larger.
  // Writes the input of the trial, and sets its number of cases. If the input is unusable, the trial gets
  // kError, or kNotRun if other inputs may do better. It may be called on any thread.
  std::function<void(Trial&, Slot&)> make;
};

// An endless series of inputs that depends only on a seed. Inputs of level 0 keep recurring.
using InputSource = std::function<PendingInput()>;

}  // namespace casemill::stress
