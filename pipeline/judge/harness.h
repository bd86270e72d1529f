#pragma once

#include <optional>
#include <string>

#include "io/base/scratch_directory.h"
#include "io/base/staged_output.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/judge/runner.h"
#include "pipeline/result/file_result.h"

namespace casemill {

struct SolutionSettings {
  std::string solution;  // Empty if only a checker is to be run.
  double time_limit = 60;
  std::uint64_t memory_bytes = std::uint64_t{2048} << 20;
  std::uint64_t output_bytes = std::uint64_t{1024} << 20;

  Comparison comparison;
  std::string checker;    // By testlib's convention.
  std::string validator;  // By Kattis's.

  [[nodiscard]] bool has_own_judge() const { return !checker.empty() || !validator.empty(); }
};

// One run of the solution, before its output is looked at.
struct SolutionRun {
  io::ScratchPath output;
  std::unique_ptr<io::StagedOutput> staged;  // If set, the output is here instead.
  Status verdict = Status::kOk;
  std::string description;  // Of a verdict other than kOk.
  SolutionUsage usage;
};

struct Rejection {
  std::string description;
  std::optional<Mismatch> mismatch;  // Unless a checker decided.
};

// Runs a solution and judges its output. Calls may overlap. Every member throws io::Error when the fault
// is not the solution's, and that includes a checker's own failure.
class Harness {
 public:
  // Makes a home for an output that is to be an answer, which saves copying it there.
  using Stager = std::function<std::unique_ptr<io::StagedOutput>()>;

  // Compiles what needs it.
  Harness(SolutionSettings settings, int jobs);

  // For a verdict: a run that comes near the time limit is repeated with nothing beside it.
  [[nodiscard]] SolutionRun run_for_verdict(const std::string& input, const Stager& stager = nullptr);
  // Once only, and stopped at the limit.
  [[nodiscard]] SolutionRun run_once(const std::string& input);
  [[nodiscard]] bool is_near_time_limit(double cpu_seconds) const;

  [[nodiscard]] std::optional<Rejection> judge(const std::string& input, const std::string& output,
                                               const std::string& answer);

  [[nodiscard]] const SolutionSettings& settings() const { return settings_; }
  [[nodiscard]] const io::ScratchDirectory& scratch() const { return scratch_; }
  [[nodiscard]] int jobs() const { return runner_.most_at_once(); }

 private:
  SolutionRun run(const std::string& input, double cpu_allowed, Runner::Company company, const Stager& stager,
                  io::RunResult& result);
  void pass_verdict(const io::RunResult& result, SolutionRun& run) const;
  std::optional<Rejection> ask_checker(const std::string& input, const std::string& output,
                                       const std::string& answer);
  std::optional<Rejection> ask_validator(const std::string& input, const std::string& output,
                                         const std::string& answer);

  const SolutionSettings settings_;
  io::ScratchDirectory scratch_;
  Runner runner_;
  io::CommandLine solution_;
  io::CommandLine judge_;
};

}  // namespace casemill
