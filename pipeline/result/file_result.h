#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/failure.h"
#include "pipeline/result/verdict.h"

namespace casemill {

struct SolutionUsage {
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;
};

// The result for one input.
struct FileResult {
  std::string input;
  Verdict verdict = Verdict::kAccepted;
  std::uint64_t cases = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;
  std::vector<Failure> failures;
  std::vector<std::string> notes;
  std::optional<SolutionUsage> usage;
  std::vector<std::string> warnings;  // Things that look wrong, although nothing failed.
  std::optional<double> score;        // If a checker gave one, on its own scale.

  [[nodiscard]] bool has_failed() const { return verdict > Verdict::kAccepted; }
  // Whether the first failure is a verdict on an output, such as WA, and not an error.
  [[nodiscard]] bool has_verdict() const { return has_failed() && verdict != Verdict::kError; }

  // A first failure sets the verdict.
  void fail(Failure failure, Verdict how = Verdict::kError) {
    if (!has_failed()) verdict = how;
    failures.push_back(std::move(failure));
  }
};

struct StageTime {
  std::string name;
  double seconds = 0;  // Summed over threads.
};

}  // namespace casemill
