#pragma once

#include "pipeline/plan/plan.h"

namespace casemill {

struct VerifySettings {
  bool runs_all = false;  // A submission continues where its judge would stop it.
  // If false, only the submissions are judged, and the package's inputs and tools are trusted.
  bool checks_package = true;
};

// For each package: builds its programs, validates its inputs, tests its validators and its checker, and
// judges its submissions. A package that fails never stops the others, and nothing but the timings depends on
// the number of slots.
[[nodiscard]] std::vector<PackageResult> verify_packages(std::span<const Package> packages,
                                                         VerifySettings settings, RunContext& context,
                                                         VerifyListener& listener);

}  // namespace casemill
