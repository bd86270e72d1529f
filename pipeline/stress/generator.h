#pragma once

#include "pipeline/programs/program.h"
#include "pipeline/stress/source.h"
#include "pipeline/validate/input_validator.h"

namespace casemill::stress {

// Inputs from the user's generator. Its last argument is `seed` for the first input, and one more for each
// further input. `validator` checks each input, unless it is null. The other arguments must outlive the
// source.
[[nodiscard]] InputSource run_generator(const Program& generator, std::uint64_t seed,
                                        InputValidator* validator, const io::ScratchDirectory& scratch);

}  // namespace casemill::stress
