#pragma once

#include "pipeline/judge/run_context.h"
#include "pipeline/options/common_options.h"

namespace casemill::cli {

// Why other people's programs may not run here, or "".
[[nodiscard]] std::string refusal_of_guests(const CommonOptions& options);

// What the options say of running programs. The caller adds the paths to hide.
[[nodiscard]] RunPolicy run_policy_of(const CommonOptions& options);

}  // namespace casemill::cli
