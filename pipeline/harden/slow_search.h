#pragma once

#include "pipeline/stress/growing_inputs.h"
#include "pipeline/validate/input_validator.h"

namespace casemill {

// Searches for an input on which a solution takes long. It tries each shape at full size, and then in turn
// mixes of shapes, and mutations of the input that has taken the most CPU time so far.
//
// Returns the first trial that fails, or else the slowest, or null if no input could be made. Throws
// io::Error.
[[nodiscard]] std::shared_ptr<stress::Trial> search_for_slow_input(const stress::GrowingInputs& inputs,
                                                                   InputValidator& validator,
                                                                   const stress::TrialRunner& runner,
                                                                   std::uint64_t seed, double seconds,
                                                                   Slot& slot);

}  // namespace casemill
