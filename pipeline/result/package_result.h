#pragma once

// What `verify` has found in a package. Plain values.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/result/file_result.h"

namespace casemill {

// Whether a result is what the package expects.
enum class Standing { kOk, kUnexpected, kSkipped };

inline constexpr std::array<std::string_view, 3> kStandingNames{"ok", "unexpected", "skipped"};

[[nodiscard]] constexpr std::string_view name_of(Standing standing) {
  return kStandingNames[static_cast<std::size_t>(standing)];
}

// A remark about one file of a package.
struct Finding {
  std::string file;  // Relative to the package.
  Verdict verdict = Verdict::kNotRun;
  Standing standing = Standing::kSkipped;
  std::string text;  // Safe to show.
  std::optional<double> score;
  bool leaves_unjudged = false;  // Something that the package declares was not judged, which means status 2.

  // For what needs no judging, or what the package's own judge would skip too.
  [[nodiscard]] static Finding skipped(std::string file, std::string why) {
    return {std::move(file), Verdict::kNotRun, Standing::kSkipped, std::move(why)};
  }
  [[nodiscard]] static Finding unjudged(std::string file, std::string why) {
    return {std::move(file), Verdict::kNotRun, Standing::kSkipped, std::move(why), {}, true};
  }
  [[nodiscard]] static Finding fault(std::string file, Verdict verdict, std::string text) {
    return {std::move(file), verdict, Standing::kUnexpected,
            std::move(text), {},      verdict == Verdict::kMissing || verdict == Verdict::kError};
  }
};

// One submission on one test.
struct Cell {
  // kNotRun if the submission was not run, and kMissing if the test is missing.
  Verdict verdict = Verdict::kNotRun;
  float cpu_seconds = 0;

  [[nodiscard]] bool was_run() const { return verdict != Verdict::kNotRun && verdict != Verdict::kMissing; }
};

struct GroupResult {
  Verdict verdict = Verdict::kNotRun;
  double score = 0;
};

struct SubmissionResult : Finding {
  std::vector<Cell> cells;          // One for each test.
  std::vector<GroupResult> groups;  // One for each of the package's, unless it was not run or has no score.
  std::string compiler_message;     // All of it, if the verdict is CE. Safe to show.
  std::string student;              // Set by `grade`.

  [[nodiscard]] double slowest_seconds() const;
  // Whether it was run on some tests, but not on all.
  [[nodiscard]] bool has_stopped_early() const;
};

// The time limits under which every submission would do as expected.
struct TimeRange {
  double lowest = 0;
  std::optional<double> highest;  // Empty if no submission has to time out.
  // Set if a run was killed or tests were skipped, so that the true bound may be greater.
  bool lowest_is_open = false;
  bool highest_is_open = false;

  // The intersection of the two ranges.
  [[nodiscard]] TimeRange within(const TimeRange& other) const;
};

// A message for the log, safe to show.
struct Diagnostic {
  std::string place;
  std::string message;
};

// A test without which some submissions would pass.
struct DecisiveTest {
  std::size_t test;
  std::vector<std::size_t> submissions;
};

struct PackageResult {
  std::string name;
  std::string format;
  std::vector<std::string> tests;
  std::vector<std::string> groups;  // Those with scores, apart from the whole.
  std::string problem;              // Set by `grade`: the name by which submissions refer to it.
  bool is_part = false;             // Only some of its submissions or tests were chosen.
  std::vector<SubmissionResult> submissions;
  std::vector<Finding> findings;   // About everything but the submissions.
  std::vector<Diagnostic> errors;  // Why all or part of the package could not be judged.
  std::vector<std::string> warnings;

  std::optional<double> time_limit;  // The greatest, if tests have their own.
  std::string time_limit_origin;     // "from problem.yaml".
  std::optional<TimeRange> workable_limits;
  std::uint64_t inputs_validated = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;

  // Of the submissions and the findings together.
  [[nodiscard]] std::uint64_t count(Standing standing) const;
  [[nodiscard]] Severity severity() const;
  // Considers only submissions that ran on every test, because any other might have failed again.
  [[nodiscard]] std::vector<DecisiveTest> decisive_tests() const;
  // How many submissions failed one test and were then stopped.
  [[nodiscard]] std::uint64_t stopped_at_first_failure() const;
  // The package as one file of a report.
  [[nodiscard]] FileResult as_file_result() const;
};

// Receives the progress of `verify`. Packages are identified by their indices. Calls may overlap.
class VerifyListener {
 public:
  virtual ~VerifyListener() = default;

  // The outline has the names of the tests and the submissions, and empty cells.
  virtual void on_start(std::size_t package, const PackageResult& outline) = 0;
  virtual void on_cell(std::size_t package, std::size_t submission, std::size_t test, Cell cell) = 0;
  virtual void on_submission(std::size_t package, std::size_t submission, const SubmissionResult& result) = 0;
  // For one package at a time, in order. It must not throw.
  virtual void on_finish(std::size_t package, PackageResult& result) = 0;
};

// "12.5", "100": without the noise that adding fractions leaves.
[[nodiscard]] std::string score_text(double score);

}  // namespace casemill
