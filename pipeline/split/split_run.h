#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/split/part_runner.h"

namespace casemill {

// Runs the solution on parts of an input side by side, and joins the outputs in `output`.
//
// Returns nothing, and leaves `output` empty, if the input must be run whole: answers depend on their
// position, a part failed, or the time is near the limit. A reason that the user should know is added to
// `notes`.
[[nodiscard]] std::optional<RunOutcome> run_split(const PartRunner& runner, const io::File& output,
                                                  Slot& slot, std::vector<std::string>& notes);

}  // namespace casemill
