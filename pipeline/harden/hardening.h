#pragma once

#include <functional>

#include "pipeline/plan/plan.h"

namespace casemill {

struct HardenSettings {
  double seconds = 60;  // For all the searches in one package.
  std::uint64_t seed = 1;
  bool replaces = false;  // If false, a test whose name is taken gets a number.
};

// What became of a submission that should fail and passed every test.
struct Hardened {
  std::string submission;
  Verdict verdict = Verdict::kAccepted;  // On its new test. kAccepted if it survives.
  std::string test;                      // The input's file in the package, or "".
  std::string remark;                    // Safe to show.
};

// Searches for inputs that make such submissions fail, and stores each with its answer among the secret
// tests. `verified` is the result of verify_packages, and `problem` describes the input. `report` is called
// for each submission in turn. Throws io::Error.
void harden_package(const Package& package, const PackageResult& verified, const Problem& problem,
                    const HardenSettings& settings, RunContext& context, Slot& slot,
                    const std::function<void(const Hardened&)>& report);

}  // namespace casemill
