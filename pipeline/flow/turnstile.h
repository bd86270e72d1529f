#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace casemill {

// Lets numbered items through one at a time, in order, and never makes a thread wait. An early item is
// left behind, and the thread whose item is due takes it through as well.
//
// It does the work of a sequencer_node and a serial node, but each file can have its own, so small files
// never queue for one another. An item that is due also stays on its thread, and so in that core's cache.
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
