#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/failure.h"

namespace casemill {

enum class Status {
  kOk,
  kSkipped,
  kError,
  kWrongAnswer,
  kTimeLimit,
  kMemoryLimit,
  kOutputLimit,
  kRuntimeError,
  kMissing,
  kCompileError,
};

// In the order of Status. The report has them in lower case.
inline constexpr std::array<std::string_view, 10> kStatusNames{"OK",  "SKIPPED", "ERROR", "WA",      "TLE",
                                                               "MLE", "OLE",     "RTE",   "MISSING", "CE"};

[[nodiscard]] constexpr std::string_view name_of(Status status) {
  return kStatusNames[static_cast<std::size_t>(status)];
}

struct SolutionUsage {
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;
};

// What became of one input.
struct FileResult {
  std::string input;
  Status status = Status::kOk;
  std::uint64_t cases = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;
  std::vector<Failure> failures;
  std::vector<std::string> notes;
  std::optional<SolutionUsage> usage;
  std::vector<std::string> warnings;  // What may be wrong although nothing failed.
  std::optional<double> score;        // If a checker gave one, on its own scale.

  [[nodiscard]] bool has_failed() const { return status > Status::kSkipped; }
  [[nodiscard]] bool has_verdict() const { return status > Status::kError; }

  // A first failure sets the status.
  void fail(Failure failure, Status how = Status::kError) {
    if (!has_failed()) status = how;
    failures.push_back(std::move(failure));
  }
};

struct StageTime {
  std::string name;
  double seconds = 0;  // Summed over threads.
};

}  // namespace casemill
