#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "pipeline/schedule/scheduler.h"

namespace casemill::stress {

// Calls `attempt(index, slot)` from `begin` up to `end`, side by side, until one returns a value. Returns the
// one with the lowest index, which therefore does not depend on the number of slots.
template <class Hit, class Try>
[[nodiscard]] std::optional<Hit> first_hit(std::size_t begin, std::size_t end, Slot& slot,
                                           const Try& attempt) {
  std::atomic<std::size_t> lowest = end;
  std::mutex mutex;
  std::optional<Hit> first;
  slot.for_each(end - std::min(begin, end), [&](std::size_t turn, Slot& own_slot) {
    const std::size_t index = begin + turn;
    std::optional<Hit> hit = index < lowest ? attempt(index, own_slot) : std::nullopt;
    const std::scoped_lock lock(mutex);
    if (!hit || index > lowest) return;
    lowest = index;
    first = std::move(hit);
  });
  return first;
}

}  // namespace casemill::stress
