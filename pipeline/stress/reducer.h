#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "io/base/stopwatch.h"
#include "pipeline/stress/ladder.h"
#include "pipeline/stress/shrinker.h"
#include "pipeline/validate/input_validator.h"

namespace casemill::stress {

// Takes a failing input to the least that is valid and fails with the same verdict.
class Reducer {
 public:
  // Both must outlive the reducer. Requires: `failure` has a verdict on the solution.
  Reducer(const Examiner& examiner, InputValidator& validator, std::shared_ptr<const Trial> failure,
          double seconds);

  // Call it once. With `ladder`, it also tries fresh inputs that are shorter than its best, since leaving
  // things out cannot reach every smaller failure. Returns what the user should know of how it went.
  [[nodiscard]] std::vector<std::string> run(const Ladder* ladder, Slot& slot);

  // Any thread may ask, at any time.
  [[nodiscard]] std::shared_ptr<const Trial> best() const;
  [[nodiscard]] std::uint64_t tries() const { return tries_; }

 private:
  [[nodiscard]] std::shared_ptr<const Trial> test(const Examiner& examiner, std::string_view text,
                                                  Slot& slot);
  [[nodiscard]] bool is_failure(const Examiner& examiner, Trial& trial, Slot& slot);
  void keep(const ParsedInput& input, std::shared_ptr<const Trial> trial);
  [[nodiscard]] ParsedInput read(const Trial& trial) const;

  void shrink_under_short_limit(Slot& slot);
  void shrink_from(ParsedInput failing, Slot& slot);
  [[nodiscard]] bool start_afresh(const Ladder& ladder, Slot& slot);
  [[nodiscard]] bool is_out_of_time() const { return stopwatch_.seconds() >= seconds_; }

  const Examiner& examiner_;
  InputValidator& validator_;
  const Verdict verdict_;
  const double seconds_;
  const io::Stopwatch stopwatch_;
  std::atomic<std::uint64_t> tries_ = 0;

  ParsedInput least_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Trial> best_;
  std::string jury_fault_;  // On some smaller input, which was then passed over.
};

}  // namespace casemill::stress
