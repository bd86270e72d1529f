#pragma once

#include <functional>
#include <vector>

#include "io/base/error.h"
#include "pipeline/flow/turnstile.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// Collects results in any order, and passes them to a callback in index order as soon as possible.
class OrderedResults {
 public:
  // Called serially. It may add a failure to the result, but must not throw.
  using Announce = std::function<void(std::size_t index, FileResult&)>;

  OrderedResults(std::size_t count, Announce announce) : results_(count), announce_(std::move(announce)) {}

  // Call it once for each index. Thread-safe.
  void record(std::size_t index, FileResult result) {
    results_[index] = std::move(result);
    turnstile_.pass(index, index, [this](std::size_t due) {
      announce_(due, results_[due]);
      ++announced_;
    });
  }

  // Throws io::Error unless every result was recorded, since lost work would otherwise look like success.
  [[nodiscard]] std::vector<FileResult> take() {
    if (announced_ != results_.size()) throw io::Error("internal error: some inputs have no result");
    return std::move(results_);
  }

 private:
  std::vector<FileResult> results_;
  Announce announce_;
  Turnstile<std::size_t> turnstile_;
  std::size_t announced_ = 0;  // Guarded by the turnstile.
};

}  // namespace casemill
