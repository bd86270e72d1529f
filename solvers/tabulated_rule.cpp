#include "solvers/tabulated_rule.h"

#include <algorithm>
#include <bit>

#include "solvers/period.h"

namespace casemill::solvers {

std::optional<Period> TabulatedRule::period() const {
  return periodic_ ? std::optional(period_) : std::nullopt;
}

Grundy TabulatedRule::value_past_table(Heap heap) const {
  if (!periodic_) {
    const std::scoped_lock lock(growing_);
    // If the table's final size is known, reject a larger heap without building the table first.
    const bool is_past_limit = limits_.work == kNoWorkLimit && heap >= limits_.values;
    if (is_past_limit) throw HeapError(HeapError::Cause::kTooLarge, heap, limits_.values - 1);
    while (heap >= known_ && !periodic_ && !exhausted_) grow();
    if (heap >= known_ && !periodic_) throw HeapError(HeapError::Cause::kTooLarge, heap, known_ - 1);
  }
  if (heap >= known_) heap = period_.start + (heap - period_.start) % period_.length;
  return values_.load()[heap];
}

void TabulatedRule::grow() const {
  const std::size_t known = known_;
  // Looking for a period scans the whole table, so take larger steps if a period is possible.
  const std::size_t step = known / (limits_.values_for_proof > limits_.values ? 32 : 4) + 64;
  const std::size_t goal = std::min(known + step, limits_.values);
  if (goal > capacity_) {
    const std::size_t capacity = std::min(std::bit_ceil(goal), limits_.values);
    auto larger = std::make_unique_for_overwrite<Value[]>(capacity);
    std::copy_n(values_.load(), known, larger.get());
    values_ = buffers_.emplace_back(std::move(larger)).get();
    capacity_ = capacity;
    memory_ += capacity * sizeof(Value);
  }
  Value* const values = buffers_.back().get();
  const std::size_t reached = extend({values, goal}, known, work_left_);
  known_ = reached;
  exhausted_ = reached < goal || reached == limits_.values;
  if (reached >= limits_.values_for_proof) look_for_period({values, reached});
}

void TabulatedRule::look_for_period(std::span<const Value> values) const {
  const auto period = find_period(values, [&](Period candidate) { return proves(candidate, values.size()); });
  if (!period) return;
  period_ = *period;
  periodic_ = true;
}

}  // namespace casemill::solvers
