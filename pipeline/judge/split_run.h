#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/judge/part_runner.h"

namespace casemill {

// Runs the solution on parts of an input side by side, and joins their outputs in `output`.
//
// Returns nothing, and leaves `output` empty, where the input must be run whole: its answers depend on their
// places, a part failed, or the time is near the limit. A reason that the user should know is added to
// `notes`.
[[nodiscard]] std::optional<Attempt> run_split(const PartRunner& runner, const io::File& output, Slot& slot,
                                               std::vector<std::string>& notes);

}  // namespace casemill
