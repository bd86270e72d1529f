#pragma once

#include <string>

#include "pipeline/judge/program.h"
#include "pipeline/judge/run_directory.h"

namespace casemill {

struct SolutionLimits {
  double cpu_seconds = 60;
  std::uint64_t memory_bytes = std::uint64_t{2048} << 20;
  std::uint64_t output_bytes = std::uint64_t{1024} << 20;

  // Whether running side by side could be what decides the verdict.
  [[nodiscard]] bool is_near_time_limit(double seconds) const;
};

// One run of a solution, before its output is looked at.
struct Attempt {
  Status verdict = Status::kOk;
  std::string description;  // Of a verdict other than kOk.
  SolutionUsage usage;
  std::string exception;   // An uncaught one, which it survived with status 0. Empty if there was none.
  std::string why_blank;   // If its output holds no token, the likely cause. Otherwise empty.
  bool has_output = true;  // False if it left no file of the name that was due.
  bool left_output_open = false;  // See io::RunUsage.
};

// Runs one solution under one set of limits. Calls may overlap.
class Runner {
 public:
  struct Settings {
    SolutionLimits limits;
    NamedFiles files;
    bool has_fresh_directory = false;  // Named files imply it. Otherwise a run's directory is ours.
    bool exception_is_fatal = false;   // Also with status 0: for an output that is to be an answer.
  };

  // `scratch` must outlive the runner.
  Runner(Program program, Settings settings, const io::ScratchDirectory& scratch);

  // `input` must stand at its start, and `output` be an empty regular file. A run whose verdict could
  // be due to its neighbours is repeated alone, so the verdict does not depend on the number of slots.
  //
  // Throws: io::Error, when the fault is not the solution's.
  [[nodiscard]] Attempt run(const io::File& input, const io::File& output, Slot& slot) const;

  // Once only, and stopped at the limit: for a caller that takes any failure to mean "run it properly".
  [[nodiscard]] Attempt try_once(const io::File& input, const io::File& output, Slot& slot) const;

  [[nodiscard]] const SolutionLimits& limits() const { return settings_.limits; }
  [[nodiscard]] const io::ScratchDirectory& scratch() const { return scratch_; }

 private:
  [[nodiscard]] std::pair<Attempt, io::RunUsage> execute(const io::File& input, const io::File& output,
                                                         double cpu_allowed, Slot& slot) const;
  [[nodiscard]] Attempt pass_verdict(const io::RunResult& result) const;
  [[nodiscard]] std::string explain_blank(const RunDirectory* directory, bool has_output) const;

  Settings settings_;
  io::Run template_;
  const io::ScratchDirectory& scratch_;
};

}  // namespace casemill
