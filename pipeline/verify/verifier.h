#pragma once

#include "pipeline/plan/plan.h"

namespace casemill {

// For each package: builds its programs, validates its inputs, tests its validators and its checker, and
// judges its submissions. A package that fails never stops the others, and nothing but the timings depends on
// the number of slots. With `runs_all`, a submission continues where its judge would stop it.
[[nodiscard]] std::vector<PackageResult> verify_packages(std::span<const Package> packages, bool runs_all,
                                                         RunContext& context, VerifyListener& listener);

}  // namespace casemill
