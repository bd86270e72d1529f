#pragma once

#include "pipeline/answers/saved_failures.h"
#include "pipeline/judge/run_test.h"
#include "pipeline/trace/tracer.h"

namespace casemill {

// What solve and check do with the cases inside an input. Most of it needs a problem file.
struct CaseHandling {
  // Called with the stem of a failing case that has just been saved. Returns a suffix for the failure's
  // message.
  using Shrink = std::function<std::string(const std::string& stem, Verdict, const TestRequest&, Slot&)>;

  InputCheck input_check;
  bool allows_short_output = false;  // Outputs may all be blank, or have fewer answers than cases.
  bool splits = false;
  std::uint64_t trace_budget = kDefaultTraceBudget;
  const SavedFailures* saved = nullptr;  // If set, failing cases are saved there.
  Shrink shrink;                         // Optional. Requires `saved`.
};

// Calls run_test, and then traces a failure to its case. If `solver_answers` is set, it receives the built-in
// solver's answers before the solution runs, and the solver also answers the parts that are traced.
[[nodiscard]] TestResult run_and_trace(TestRequest request, const io::TestFile& file,
                                       const CaseHandling& cases, Slot& slot,
                                       const TextSink& solver_answers = {});

}  // namespace casemill
