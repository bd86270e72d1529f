#pragma once

// Plain values that say how a solution is run on a test and judged. They come from flags or from a package.

#include <cstdint>
#include <map>
#include <memory>

#include "pipeline/checkers/checker.h"
#include "pipeline/programs/run_directory.h"

namespace casemill {

struct SolutionLimits {
  double cpu_seconds = 60;
  std::uint64_t memory_bytes = std::uint64_t{2048} << 20;
  std::uint64_t output_bytes = std::uint64_t{1024} << 20;
  bool counts_standard_error = false;  // Towards the limit on output.
  bool may_write_files = true;

  // Whether this time is so close to the limit that other jobs on the machine could have changed the verdict.
  [[nodiscard]] bool is_near_time_limit(double seconds) const;
  bool operator==(const SolutionLimits&) const = default;
};

enum class Interaction {
  kNone,
  kWithChecker,  // The output validator talks to the solution, by Kattis's convention.
  // A testlib interactor talks to the solution, and the checker then judges the interactor's log.
  kWithInteractor,
  kWithHydroInteractor,  // The same, but the interactor prints its verdict as Hydro reads it, and no checker
                         // runs.
  kWithManager,          // The interactor talks to each process of the solution through two named pipes.
};

// How a manager and the processes of a solution get their pipes.
struct ManagerProtocol {
  // kCms: the manager gets the names of the pipes, and prints a score. kSinol: it gets the number of
  // processes and descriptors, and prints as sinol's checkers do.
  enum class Convention { kCms, kSinol };

  Convention convention = Convention::kCms;
  int processes = 1;
  bool uses_standard_streams = true;  // If false, each process gets the names of its pipes as arguments.

  bool operator==(const ManagerProtocol&) const = default;
};

struct Rules {
  SolutionLimits limits;
  std::map<std::string, SolutionLimits> limits_by_language;  // By language code. These come first.
  NamedFiles files;
  CheckerChoice checker;
  Interaction interaction = Interaction::kNone;
  ProgramSource interactor;
  ManagerProtocol manager;
  int max_passes = 1;  // Above 1 only with a Kattis output validator, which makes each next input.

  io::CommandLine arguments;             // For the solution.
  std::vector<ProgramFile> extra_files;  // For the solution's working directory.

  [[nodiscard]] const SolutionLimits& limits_for(const Program& solution) const;
  [[nodiscard]] bool is_interactive_or_multi_pass() const {
    return interaction != Interaction::kNone || max_passes > 1;
  }
  bool operator==(const Rules&) const = default;
};

}  // namespace casemill
