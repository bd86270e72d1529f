#include "pipeline/stress/shrinker.h"

#include "pipeline/expression/errors.h"
#include "pipeline/stress/first_hit.h"

namespace casemill::stress {

Shrinker::Shrinker(ParsedInput failing, Hooks hooks, Slot& slot)
    : best_(std::move(failing)), weight_(best_.weight()), hooks_(std::move(hooks)), slot_(slot) {}

std::optional<std::size_t> Shrinker::keep_first(std::size_t begin, std::size_t end, const Edit& edit,
                                                bool must_be_lighter) {
  const auto attempt = [&](std::size_t index, Slot& slot) -> std::optional<Candidate> {
    if (is_out_of_time()) return {};
    ParsedInput input = best_;
    try {
      edit(index, input);
    } catch (const EvaluationError&) {
      return {};
    }
    if (!input.repair() || (must_be_lighter && input.weight() >= weight_)) return {};
    std::shared_ptr<const Trial> trial = test_once(input.text(), slot);
    if (!trial) return {};
    return Candidate{index, std::move(input), std::move(trial)};
  };
  std::optional<Candidate> kept = first_hit<Candidate>(begin, end, slot_, attempt);
  if (!kept) return {};
  best_ = std::move(kept->input);
  weight_ = best_.weight();
  hooks_.keep(best_, std::move(kept->trial));
  return kept->index;
}

std::shared_ptr<const Trial> Shrinker::test_once(const std::string& text, Slot& slot) {
  const std::size_t hash = std::hash<std::string>{}(text);
  if (const std::scoped_lock lock(mutex_); rejected_.contains(hash)) return nullptr;
  std::shared_ptr<const Trial> trial = hooks_.test(text, slot);
  if (const std::scoped_lock lock(mutex_); !trial) rejected_.insert(hash);
  return trial;
}

}  // namespace casemill::stress
