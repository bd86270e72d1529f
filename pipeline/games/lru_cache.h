#pragma once

#include <algorithm>
#include <list>

namespace casemill {

// The tables that were used last, of a game whose parameters change from case to case. It keeps few enough
// that memory stays bounded. An Entry has memory(), which may grow. One thread at a time.
template <class Entry>
class LruCache {
 public:
  // Null if there is none.
  template <class IsWanted>
  [[nodiscard]] Entry* find(IsWanted is_wanted) {
    const auto found = std::ranges::find_if(entries_, is_wanted);
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return &*found;
  }

  Entry& add(Entry entry) {
    std::size_t count = 0;
    std::size_t bytes = 0;
    entries_.remove_if([&](const Entry& older) {
      return ++count >= kMostEntries || (bytes += older.memory()) > kMostBytes;
    });
    return entries_.emplace_front(std::move(entry));
  }

 private:
  static constexpr std::size_t kMostEntries = 16;
  static constexpr std::size_t kMostBytes = std::size_t{48} << 20;

  std::list<Entry> entries_;  // Latest first.
};

}  // namespace casemill
