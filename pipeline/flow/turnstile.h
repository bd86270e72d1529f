#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace casemill {

// Runs a step on numbered items one at a time, in order, without making any thread wait. An item that arrives
// early is queued, and the thread that brings the missing item also runs the queued ones.
//
// It replaces a sequencer_node plus a serial node. Each file can have its own, so small files never wait for
// each other, and an item that arrives in order stays on its thread and in that core's cache.
template <class Item>
class Turnstile {
 public:
  // Requires: each number from 0 is passed once, and `step` does not throw.
  template <class Step>
  void pass(std::uint64_t number, Item item, Step step) {
    std::unique_lock lock(mutex_);
    if (number != due_) {
      early_.emplace(number, item);
      return;
    }
    for (;;) {
      lock.unlock();
      step(item);
      lock.lock();
      const auto next = early_.extract(++due_);
      if (next.empty()) return;
      item = next.mapped();
    }
  }

 private:
  std::mutex mutex_;
  std::uint64_t due_ = 0;
  std::map<std::uint64_t, Item> early_;
};

}  // namespace casemill
