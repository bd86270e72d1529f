#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "io/base/stopwatch.h"
#include "pipeline/stress/growing_inputs.h"
#include "pipeline/stress/shrinker.h"
#include "pipeline/validate/input_validator.h"

namespace casemill::stress {

// Shrinks a failing input to the smallest one that is valid and fails with the same verdict.
class Reducer {
 public:
  // Both must outlive the reducer. Requires: `failure` has a verdict on the solution.
  Reducer(const TrialRunner& runner, InputValidator& validator, std::shared_ptr<const Trial> failure,
          double seconds);

  // Call it once. With `inputs`, it also tries new inputs that are shorter than the best so far, because
  // removing parts cannot reach every smaller failure. Returns notes for the user.
  [[nodiscard]] std::vector<std::string> run(const GrowingInputs* inputs, Slot& slot);

  // The smallest failure so far. Any thread may call it at any time.
  [[nodiscard]] std::shared_ptr<const Trial> best() const;
  [[nodiscard]] std::uint64_t tries() const { return tries_; }

 private:
  [[nodiscard]] std::shared_ptr<const Trial> test(const TrialRunner& runner, std::string_view text,
                                                  Slot& slot);
  [[nodiscard]] bool is_failure(const TrialRunner& runner, Trial& trial, Slot& slot);
  void keep(const ParsedInput& input, std::shared_ptr<const Trial> trial);
  [[nodiscard]] ParsedInput read(const Trial& trial) const;

  void shrink_under_short_limit(Slot& slot);
  void shrink_from(ParsedInput failing, Slot& slot);
  [[nodiscard]] bool start_afresh(const GrowingInputs& inputs, Slot& slot);
  [[nodiscard]] bool is_out_of_time() const { return stopwatch_.seconds() >= seconds_; }

  const TrialRunner& runner_;
  InputValidator& validator_;
  const Verdict verdict_;
  const double seconds_;
  const io::Stopwatch stopwatch_;
  std::atomic<std::uint64_t> tries_ = 0;

  ParsedInput least_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Trial> best_;
  std::string jury_fault_;  // How the checker or the oracle failed on some smaller input.
};

}  // namespace casemill::stress
