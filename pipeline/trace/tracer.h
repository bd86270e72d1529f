#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "pipeline/cases/case_range.h"

namespace casemill {

// Enough for any failure among a billion cases.
inline constexpr std::uint64_t kDefaultTraceBudget = 128;

// What is known about an input that has failed as a whole.
struct TraceRequest {
  std::uint64_t cases = 0;
  // The case at which the output of the whole run went wrong or ended. 0 if unknown.
  std::uint64_t suspect = 0;
  // Whether the output shows the suspect to be the first wrong case. An output that merely ends does not,
  // since a crash may have lost what was buffered.
  bool suspect_is_first = false;
  std::uint64_t budget = kDefaultTraceBudget;  // The most calls of `fails`.
  // Whether an input with only these cases fails in the same way. Returns nothing if that cannot be decided.
  std::function<std::optional<bool>(CaseRange)> fails;
};

// The cases that cause a failure.
struct Trace {
  enum class Kind {
    kFailsAlone,
    kFailsAfterOthers,  // The last case of the range passes alone, and no shorter range was seen to fail.
    kNotReproduced,     // No range that ends at this case fails.
    kOutOfBudget,
    kUndecided,  // Some range could not be judged.
  };

  Kind kind = Kind::kFailsAlone;
  // The range ends at the failing case. With the last three kinds, it is empty if that case is unknown.
  std::optional<CaseRange> range;
};

// Finds the first failing case by bisection, and then the shortest failing range that ends there. That takes
// about log2(cases) calls of `fails`, or three times as many if the case passes alone. No range is tried
// twice.
//
// Requires: at least one case.
[[nodiscard]] Trace trace_failure(const TraceRequest& request);

}  // namespace casemill
