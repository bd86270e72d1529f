#pragma once

// The options for running and judging the user's own programs. Every function throws UsageError.

#include <optional>

#include "pipeline/options/arguments.h"
#include "pipeline/run/rules.h"
#include "pipeline/trace/tracer.h"

namespace casemill::cli {

// -s, its limits and its files.
[[nodiscard]] Options solution_options();
// --split, and what is done about a failing case.
[[nodiscard]] Options case_options();
// The ways of judging an output.
[[nodiscard]] Options checker_options();
inline constexpr Option kSanitizeOption{
    "sanitize", 0, "", "Also run C and C++ solutions under ASan and UBSan. A finding is RTE."};
inline constexpr Option kInteractorOption{"interactor", 0, "COMMAND",
                                          "The solution talks to this testlib interactor."};
inline constexpr Option kAllowShortOption{"allow-short", 0, "",
                                          "Outputs may all be blank, or have fewer answers than cases."};
inline constexpr Option kReferenceOption{
    "reference", 0, "COMMAND", "A solution whose outputs are right, in place of the built-in solver."};
inline constexpr Option kShrinkSecondsOption{"shrink-seconds", 0, "SECONDS",
                                             "The most time for shrinking a failure (default 30)."};

// What the command line changes in the rules of a package, or in the default rules. Empty members change
// nothing.
struct RuleOverrides {
  explicit RuleOverrides(const Arguments& arguments);

  [[nodiscard]] Rules applied_to(Rules rules) const;

  std::optional<double> cpu_seconds;
  std::optional<std::uint64_t> memory_mib;
  std::optional<std::uint64_t> output_mib;
  NamedFiles files;
  std::optional<CheckerChoice> checker;
  ProgramSource interactor;
};

struct SolutionOptions {
  explicit SolutionOptions(const Arguments& arguments);

  [[nodiscard]] bool is_given() const { return !source.given.empty(); }

  ProgramSource source;
  RuleOverrides overrides;
  bool allows_short_output;
  bool splits;
  std::uint64_t trace_budget;
  std::string save_directory;  // For failing cases. Empty if they are not saved.
  ProgramSource reference;
  double shrink_seconds;
};

// For solve, check and bench: refuses options that make no sense without -s or without -p.
void expect_solution_and_problem_where_needed(const Arguments& arguments);

}  // namespace casemill::cli
