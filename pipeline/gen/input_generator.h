#pragma once

#include <functional>
#include <string_view>

#include "pipeline/games/referee.h"
#include "pipeline/gen/file_plan.h"

namespace casemill {

// Writes one input in the strict form, in pieces of about a megabyte. With a game, about half of its cases
// are lost. The bytes depend on the plan alone.
//
// Requires: `referee` is null without a game, and otherwise wants only winners.
// Throws:   io::Error if no case that it draws meets the limits.
void generate_input(const Problem& problem, const Referee* referee, const FilePlan& plan,
                    const std::function<void(std::string_view)>& write);

}  // namespace casemill
