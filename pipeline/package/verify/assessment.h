#pragma once

#include "pipeline/package/verify/score_sheet.h"

namespace casemill::package {

// A submission that has been run on every test that is needed.
struct Record {
  const Package& package;
  const Submission& submission;
  const ScoreSheet& sheet;
  const Reckoning& reckoning;
  std::optional<double> inferred_limit;

  [[nodiscard]] double limit_on(std::size_t test) const {
    return inferred_limit.value_or(package.rules_of(test).limits.cpu_seconds);
  }
  // The needed tests in an expectation's scope.
  [[nodiscard]] std::vector<std::size_t> tests_under(const Expectation& expected) const;
};

// Its verdict is that of the first test that it fails, and its standing how it compares with what is
// expected.
[[nodiscard]] SubmissionResult assess(const Record& record);

}  // namespace casemill::package
