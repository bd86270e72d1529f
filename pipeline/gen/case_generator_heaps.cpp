// Generates the heaps of a built-in rule.
#include "pipeline/gen/case_generator.h"
#include "pipeline/gen/heap_adjuster.h"
#include "pipeline/gen/rejected_case.h"

namespace casemill {

const BoundGame& CaseGenerator::game() { return game_ ? *game_ : game_.emplace(heap_solver_->bind(cursor_)); }

ValueSampler CaseGenerator::trap_sampler(Integer low, Integer high) {
  static constexpr std::array<std::uint64_t, 1> kOne{1};
  if (is_misere_trap()) return {Style::kTraps, low, high, random_, 0, kOne};
  if (heap_solver_->stores_cases()) return {Style::kTraps, low, high, random_};
  if (game().owner || traps_limit_ != high) {
    traps_limit_ = high;
    traps_ = game().rule->traps(static_cast<std::uint64_t>(high));
  }
  return {Style::kTraps, low, high, random_, 0, traps_};
}

void CaseGenerator::draw_squares(ValueSampler& sampler) {
  if (sampler.high() - sampler.low() + 1 < block_.size())
    throw RejectedCase{"there are more coins than squares"};
  // Adjusting needs the rule, whose parameters may come later in the case.
  const bool can_adjust =
      heap_solver_ != nullptr && std::max({layout_.remembered, rule_game_->rule.min.field,
                                           rule_game_->rule.max.field}) < heap_solver_->heaps();
  draw_strip(can_adjust ? game() : BoundGame{}, block_, can_adjust && attempt_.wants_loss, sampler, random_);
}

void CaseGenerator::adjust_heaps(FieldId id, ValueSampler& sampler, bool is_last_block) {
  if (is_misere_trap()) {
    // Misère play differs from normal play when all heaps are 1, or all heaps but one are.
    if (is_last_block && !attempt_.wants_loss && random_.one_in(2))
      block_.back() = static_cast<std::uint64_t>(random_.between(sampler.low(), sampler.high()));
  } else if (attempt_.wants_loss && !heap_solver_->stores_cases() && attempt_.shape.may_be_adjusted() &&
             !roles_[id].sets_a_length) {
    adjust_to_loss(game(), block_, cursor_.counts[id], part_.tally.sum, sampler, random_);
  }
}

void CaseGenerator::add_heaps(std::span<const std::uint64_t> numbers, std::uint64_t index) {
  if (heap_solver_->stores_cases()) {
    part_.numbers.insert(part_.numbers.end(), numbers.begin(), numbers.end());
  } else {
    fold(game(), numbers, index, part_.tally);
  }
}

}  // namespace casemill
