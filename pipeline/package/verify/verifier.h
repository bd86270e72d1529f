#pragma once

#include "pipeline/package/preparation.h"

namespace casemill::package {

// Builds each package's programs, validates its inputs, tests its validators and its checker, and judges its
// submissions. One that fails never stops the others, and nothing but the timings depends on the number of
// slots. With `runs_all`, a submission goes on where its judge would stop it.
[[nodiscard]] std::vector<PackageResult> verify_packages(std::span<const Candidate> candidates, bool runs_all,
                                                         Workshop& workshop, VerifyListener& listener);

}  // namespace casemill::package
