#pragma once

#include <deque>
#include <mutex>

#include "pipeline/package/input_review.h"
#include "pipeline/package/verify/output_place.h"
#include "pipeline/package/verify/time_limits.h"

namespace casemill::package {

// Runs a package's submissions on its tests, and judges them. The constructor plans the work, and the results
// are ready once the preparation has run.
//
// Where the time limit is to be inferred, the runs from which it is inferred come first, and the rest wait.
class Trials {
 public:
  struct Settings {
    bool runs_all = false;  // Also the tests that a submission's judge would not get to.
    VerifyListener& listener;
    std::size_t package;  // As the listener knows it.
  };

  // Requires: every test is wanted.
  Trials(Preparation& preparation, const InputReview& review, Settings settings);

  // Adds the submissions, and what is known of the time limit.
  void report(PackageResult& result);

 private:
  struct Entrant {
    Entrant(const Submission& declared, ScoreSheet empty_sheet)
        : submission(declared), sheet(std::move(empty_sheet)) {}

    const Submission& submission;
    std::mutex mutex;
    std::optional<ScoreSheet> sheet;  // Until it has its result.
    SubmissionResult result;
    TimeRange range;
    std::string warning;
  };

  void survey_tests(const InputReview& review);
  void infer_limit();
  [[nodiscard]] std::optional<Finding> hindrance(const Submission& submission) const;
  void try_if_needed(std::size_t entrant, std::size_t test, Slot& slot);
  void try_test(std::size_t entrant, std::size_t test, Slot& slot);
  [[nodiscard]] SolutionLimits limits_on(std::size_t test) const;
  [[nodiscard]] Outcome run_test(std::size_t entrant, std::size_t test, Slot& slot);
  [[nodiscard]] Ruling judge_output(std::size_t test, OutputPlace& output, Slot& slot);
  [[nodiscard]] Ruling judge_answer(std::size_t test, Slot& slot);
  [[nodiscard]] Ruling judge(std::size_t test, const std::string& output, Slot& slot) const;
  void conclude(std::size_t index, Slot& slot);
  [[nodiscard]] Reckoning settle(std::size_t entrant, Slot& slot);
  void note_absent_tests(std::size_t entrant);

  const Preparation& preparation_;
  const Package& package_;
  const Settings settings_;
  const bool infers_limit_;
  std::optional<double> inferred_limit_;
  std::vector<bool> absent_;        // By test.
  std::vector<std::size_t> twins_;  // By test: the first with the same input, answer and rules.
  std::deque<Entrant> entrants_;

  std::mutex mutex_;
  // By test, for an output that is the answer byte for byte.
  std::map<std::size_t, Ruling> rulings_on_answers_;
};

}  // namespace casemill::package
