#pragma once

#include <functional>
#include <span>

#include "pipeline/judge/arbiter.h"
#include "pipeline/package/package.h"

namespace casemill::package {

// What became of a submission on a test.
struct Outcome {
  Verdict verdict = Verdict::kNotRun;  // While it is not known.
  bool was_stopped = false;
  float cpu_seconds = 0;
  std::optional<double> score;  // Both as in Ruling.
  std::optional<double> share;
  std::string reason;  // For a failure. It goes straight after the test's name.
  std::string judge_message;

  // Its reason holds nothing that was measured, so it is the same in every run.
  [[nodiscard]] static Outcome of(const Hearing& hearing, const SolutionLimits& limits);
};

// What a test or a group comes to.
struct Grade {
  // A failure is final at once. Any other verdict, and the score, are final only if it is complete.
  Verdict verdict = Verdict::kNotRun;
  bool is_complete = false;
  double score = 0;
  double share = 0;  // Of its points.
};

// The package's own grader. Throws io::Error.
using Grader = std::function<Grade(const io::CommandLine& arguments, std::span<const Grade> members)>;

// Where a submission stands, going by the outcomes so far.
struct Reckoning {
  std::vector<Grade> groups;  // The first is the whole.
  std::vector<bool> reached;  // By test: the judge runs it, or still may.
  std::vector<bool> needed;   // That, or an expectation waits on it.
  std::string fault;          // Of the jury, in grading.
};

// The outcomes of one submission, which may come in any order. A test is no longer needed once the known
// outcomes show that its judge would not get there. So what counts in the end does not depend on that order.
//
// One thread at a time.
class ScoreSheet {
 public:
  // A test that is `absent` counts as not being there. All three must outlive the sheet.
  ScoreSheet(const Package& package, const Submission& submission, const std::vector<bool>& absent,
             bool needs_all);

  // An outcome whose score the test does not allow becomes the jury's error.
  void record(std::size_t test, Outcome outcome);

  [[nodiscard]] const Outcome& outcome(std::size_t test) const { return outcomes_[test]; }
  // Whether it is needed, and not known. Time: linear in the tests, if it has failed and an outcome is new.
  [[nodiscard]] bool awaits(std::size_t test);

  // Without a grader, the groups that need one stay incomplete. Time: linear in the tests.
  [[nodiscard]] Reckoning reckon(const Grader& grader = {}) const;

 private:
  class Walk;

  void add_what_expectations_need(std::vector<bool>& needed) const;

  const Package& package_;
  const Submission& submission_;
  const std::vector<bool>& absent_;
  bool needs_all_;
  std::vector<Outcome> outcomes_;
  std::vector<bool> needed_;  // Empty while it is to be worked out.
  bool has_failed_ = false;
};

}  // namespace casemill::package
