#pragma once

#include <deque>
#include <mutex>

#include "pipeline/plan/input_validation.h"
#include "pipeline/verify/score_sheet.h"

namespace casemill {

// Runs the submissions of a package on its tests, and grades them. The constructor adds the steps to the
// plan, and the results are ready once the plan has run.
//
// If the time limit must be inferred, the runs that it is inferred from come first, and the rest wait.
class SubmissionRuns {
 public:
  struct Settings {
    bool runs_all = false;  // Also run the tests that the judge would not reach.
    VerifyListener& listener;
    std::size_t package;  // The index by which the listener knows the package.
  };

  SubmissionRuns(Plan& plan, const InputValidation& validation, Settings settings);

  // Adds the submissions to `result`, and what is known of the time limit.
  void report(PackageResult& result);
  // A finding for each test that was left out, or whose answer is flawed.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct Entry {
    Entry(const Submission& declared, ScoreSheet empty_sheet)
        : submission(declared), sheet(std::move(empty_sheet)) {}

    const Submission& submission;
    std::size_t row = 0;  // Its index among the wanted submissions.
    std::mutex mutex;
    std::optional<ScoreSheet> sheet;  // Dropped once the result is known.
    SubmissionResult result;
    TimeRange range;
    std::array<std::string, 3> warnings;  // Each may be empty.
  };

  [[nodiscard]] std::optional<Finding> fault_of_test(std::size_t test) const;
  void plan_runs(std::size_t entry, JobGraph::Step limit);
  void survey_tests(const InputValidation& validation);
  void infer_limit();
  [[nodiscard]] std::optional<Finding> obstacle_to(const Submission& submission) const;
  void try_if_needed(std::size_t entry, std::size_t test, Slot& slot);
  void try_test(std::size_t entry, std::size_t test, Slot& slot);
  [[nodiscard]] SolutionLimits limits_on(std::size_t test, const Program& solution = {}) const;
  [[nodiscard]] TestResult run(std::size_t entry, std::size_t test, Slot& slot) const;
  void conclude(std::size_t index, Slot& slot);
  [[nodiscard]] Grading settle(std::size_t entry, Slot& slot);
  void note_absent_tests(std::size_t entry);

  Plan& plan_;
  const Package& package_;
  const Settings settings_;
  const bool infers_limit_;
  std::optional<double> inferred_limit_;
  std::vector<bool> absent_;        // By test.
  std::vector<std::size_t> twins_;  // By test: the first test with the same input, answer and rules.
  std::deque<Entry> entries_;
  std::atomic<bool> passed_with_text_ = false;
  std::atomic<bool> passed_blank_ = false;
  std::mutex mutex_;
  std::map<std::size_t, Finding> test_faults_;  // By test.
};

}  // namespace casemill
