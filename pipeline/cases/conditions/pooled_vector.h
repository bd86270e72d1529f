#pragma once

#include <vector>

namespace casemill::conditions {

// A vector that takes over the memory of an earlier one on its thread. The allocator gives large blocks back
// to the kernel, and faulting them in again for every case took a third of the time of checking trees.
template <class T>
class Recycled : public std::vector<T> {
 public:
  explicit Recycled(std::size_t count, T value = {}) {
    if (!spares().empty()) {
      this->swap(spares().back());
      spares().pop_back();
    }
    this->assign(count, value);
  }
  Recycled(const Recycled&) = delete;
  Recycled& operator=(const Recycled&) = delete;

  ~Recycled() {
    constexpr std::size_t kLargestKept = 16 << 20;
    if (this->capacity() * sizeof(T) <= kLargestKept && spares().size() < spares().capacity())
      spares().emplace_back().swap(*this);
  }

 private:
  static std::vector<std::vector<T>>& spares() {
    thread_local std::vector<std::vector<T>> lists = [] {
      std::vector<std::vector<T>> room;
      room.reserve(8);  // So that the destructor never allocates.
      return room;
    }();
    return lists;
  }
};

}  // namespace casemill::conditions
