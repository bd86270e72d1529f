// What a game asks of its heaps.
#include "pipeline/gen/case_drawer.h"
#include "pipeline/gen/dead_end.h"
#include "pipeline/gen/steering.h"

namespace casemill {

const BoundGame& CaseDrawer::game() { return game_ ? *game_ : game_.emplace(heap_solver_->bind(cursor_)); }

ValueDrawer CaseDrawer::heap_drawer(Integer low, Integer high) {
  const Style style = attempt_.style;
  if (is_misere_trap()) return {style, low, high, random_, std::array<std::uint64_t, 1>{1}};
  if (style != Style::kTraps || heap_solver_->keeps_cases()) return {style, low, high, random_};
  if (game().owner || traps_limit_ != high) {
    traps_limit_ = high;
    traps_ = game().rule->traps(static_cast<std::uint64_t>(high));
  }
  return {style, low, high, random_, traps_};
}

void CaseDrawer::draw_squares(ValueDrawer& drawer) {
  if (drawer.high() - drawer.low() + 1 < block_.size()) throw DeadEnd{"there are more coins than squares"};
  // Steering needs the rule, whose parameters may be yet to come.
  const bool can_steer =
      heap_solver_ != nullptr && std::max({layout_.remembered, rule_game_->rule.min.field,
                                           rule_game_->rule.max.field}) < heap_solver_->heaps();
  draw_strip(can_steer ? game() : BoundGame{}, block_, can_steer && attempt_.wants_loss, drawer, random_);
}

void CaseDrawer::shape_heaps(FieldId id, ValueDrawer& drawer, bool is_last_block) {
  if (is_misere_trap()) {
    // All ones, or all but one: the two places where misère play departs from normal play.
    if (is_last_block && !attempt_.wants_loss && random_.one_in(2))
      block_.back() = static_cast<std::uint64_t>(random_.between(drawer.low(), drawer.high()));
  } else if (attempt_.wants_loss && !heap_solver_->keeps_cases() && attempt_.style != Style::kEqual &&
             attempt_.style != Style::kLowest && !plan_.fields[id].sets_a_length) {
    steer_to_loss(game(), block_, cursor_.counts[id], part_.tally.sum, drawer, random_);
  }
}

void CaseDrawer::add_heaps(std::span<const std::uint64_t> numbers, std::uint64_t index) {
  if (heap_solver_->keeps_cases()) {
    part_.numbers.insert(part_.numbers.end(), numbers.begin(), numbers.end());
  } else {
    fold(game(), numbers, index, part_.tally);
  }
}

}  // namespace casemill
