#pragma once

#include <mutex>

#include "pipeline/tasks/task.h"

namespace casemill {

// Notices a solution that prints nothing on any test of a package, as one does that never calls its main
// function. A blank output among others may well be right. note() may be called from several threads.
class BlankOutputs {
 public:
  // Returns true if the test has passed with a blank output.
  bool note(std::size_t test, const TestResult& result) {
    const std::scoped_lock lock(mutex_);
    const bool is_blank = !result.outcome.why_blank.empty();
    has_text_ |= result.output && !is_blank && result.outcome.verdict == Verdict::kAccepted;
    if (is_blank && !result.has_failed()) tests_.push_back(test);
    return is_blank && !result.has_failed();
  }

  // A failure for each of those tests, unless some output had text or there were fewer than `least` of them.
  [[nodiscard]] std::vector<PackageTask::LateFailure> failures(std::size_t least) const {
    Failure failure(Severity::kBadData,
                    "the solution printed nothing on any test; if that is right, give --allow-short");
    failure.kind = "the solution printed nothing";
    std::vector<PackageTask::LateFailure> all;
    if (has_text_ || tests_.size() < least) return all;
    for (const std::size_t test : tests_) all.push_back({test, failure});
    return all;
  }

 private:
  std::mutex mutex_;
  bool has_text_ = false;
  std::vector<std::size_t> tests_;
};

}  // namespace casemill
