#include "pipeline/harden/slow_search.h"

#include <mutex>

#include "io/base/stopwatch.h"
#include "pipeline/harden/mutation.h"

namespace casemill {
namespace {

using stress::Trial;

class SlowSearch {
 public:
  SlowSearch(const stress::GrowingInputs& inputs, InputValidator& validator,
             const stress::TrialRunner& runner, std::uint64_t seed)
      : inputs_(inputs), validator_(validator), runner_(runner), seed_(seed) {}

  // Calls may overlap.
  void try_one_more(Slot& slot) {
    const std::uint64_t number = tries_++;
    const std::shared_ptr<const Trial> parent = best();
    const auto trial = std::make_shared<Trial>(runner_.scratch());
    if (parent && number >= inputs_.count_shapes() && number % 3 != 0) {
      make_mutant(*parent, number, *trial);
    } else {
      inputs_.draw_mix(number).make(*trial, slot);
    }
    if (trial->verdict == Verdict::kAccepted) runner_.run(*trial, slot, Verdict::kTimeLimit);
    const std::scoped_lock lock(mutex_);
    if (trial->verdict == Verdict::kNotRun || (best_ && best_->verdict != Verdict::kAccepted)) return;
    if (!best_ || trial->verdict != Verdict::kAccepted || trial->solution_seconds > best_->solution_seconds)
      best_ = trial;
  }

  [[nodiscard]] std::shared_ptr<Trial> best() const {
    const std::scoped_lock lock(mutex_);
    return best_;
  }

 private:
  void make_mutant(const Trial& parent, std::uint64_t number, Trial& trial) const {
    Random random(seed_, number);
    stress::ParsedInput input = stress::ParsedInput::read(parent.input.open(), validator_.reading());
    mutate(input, random);
    const bool is_whole = input.repair();
    if (is_whole) trial.input.fill([&](const io::File& file) { file.write(input.text()); });
    if (!is_whole || validator_.check(trial.input.path()).has_failed())
      trial.fail(Verdict::kNotRun, "it is invalid");
  }

  const stress::GrowingInputs& inputs_;
  InputValidator& validator_;
  const stress::TrialRunner& runner_;
  const std::uint64_t seed_;
  std::atomic<std::uint64_t> tries_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<Trial> best_;
};

}  // namespace

std::shared_ptr<Trial> search_for_slow_input(const stress::GrowingInputs& inputs, InputValidator& validator,
                                             const stress::TrialRunner& runner, std::uint64_t seed,
                                             double seconds, Slot& slot) {
  SlowSearch search(inputs, validator, runner, seed);
  const io::Stopwatch stopwatch;
  const auto is_over = [&] {
    const std::shared_ptr<const Trial> best = search.best();
    return stopwatch.seconds() >= seconds || (best && best->verdict != Verdict::kAccepted);
  };
  slot.for_each(slot.max_slots(), [&](std::size_t, Slot& own) {
    while (!is_over()) search.try_one_more(own);
  });
  return search.best();
}

}  // namespace casemill
