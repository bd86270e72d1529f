#pragma once

// How a solution is run on a test and judged, as flags or a package say. Plain values.

#include <cstdint>
#include <memory>

#include "pipeline/judge/checker.h"
#include "pipeline/judge/run_directory.h"

namespace casemill {

struct SolutionLimits {
  double cpu_seconds = 60;
  std::uint64_t memory_bytes = std::uint64_t{2048} << 20;
  std::uint64_t output_bytes = std::uint64_t{1024} << 20;

  // Whether running side by side could be what decides the verdict.
  [[nodiscard]] bool is_near_time_limit(double seconds) const;
  bool operator==(const SolutionLimits&) const = default;
};

enum class Interaction {
  kNone,
  kWithChecker,         // Kattis's: the output validator talks to the solution.
  kWithInteractor,      // testlib's: the interactor does, and the checker then judges what that has written.
  kWithInteractorAlone  // Hydro's: the same without a checker.
};

struct Rules {
  SolutionLimits limits;
  NamedFiles files;
  CheckerChoice checker;
  Interaction interaction = Interaction::kNone;
  ProgramSource interactor;
  int most_passes = 1;  // Above 1 only with a Kattis output validator, which makes each next input.

  io::CommandLine arguments;          // For the solution.
  std::vector<Belonging> belongings;  // For its working directory.

  // Whether there is more to it than one run, and then a look at its output.
  [[nodiscard]] bool is_dialogue() const { return interaction != Interaction::kNone || most_passes > 1; }
  bool operator==(const Rules&) const = default;
};

}  // namespace casemill
