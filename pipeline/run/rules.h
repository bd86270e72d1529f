#pragma once

// Plain values that say how a solution is run on a test and judged. They come from flags or from a package.

#include <cstdint>
#include <memory>

#include "pipeline/checkers/checker.h"
#include "pipeline/programs/run_directory.h"

namespace casemill {

struct SolutionLimits {
  double cpu_seconds = 60;
  std::uint64_t memory_bytes = std::uint64_t{2048} << 20;
  std::uint64_t output_bytes = std::uint64_t{1024} << 20;

  // Whether this time is so close to the limit that other jobs on the machine could have changed the verdict.
  [[nodiscard]] bool is_near_time_limit(double seconds) const;
  bool operator==(const SolutionLimits&) const = default;
};

enum class Interaction {
  kNone,
  kWithChecker,  // The output validator talks to the solution, by Kattis's convention.
  // A testlib interactor talks to the solution, and the checker then judges the interactor's log.
  kWithInteractor,
  kWithInteractorAlone  // The same, but no checker runs.
};

struct Rules {
  SolutionLimits limits;
  NamedFiles files;
  CheckerChoice checker;
  Interaction interaction = Interaction::kNone;
  ProgramSource interactor;
  int max_passes = 1;  // Above 1 only with a Kattis output validator, which makes each next input.

  io::CommandLine arguments;             // For the solution.
  std::vector<ProgramFile> extra_files;  // For the solution's working directory.

  [[nodiscard]] bool is_interactive_or_multi_pass() const {
    return interaction != Interaction::kNone || max_passes > 1;
  }
  bool operator==(const Rules&) const = default;
};

}  // namespace casemill
