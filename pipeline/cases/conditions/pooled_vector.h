#pragma once

#include <vector>

namespace casemill::conditions {

// A vector that reuses the memory of an earlier one on the same thread. The allocator returns large blocks to
// the kernel, and faulting them back in for every case takes a third of the time of checking a tree.
template <class T>
class PooledVector : public std::vector<T> {
 public:
  explicit PooledVector(std::size_t count, T value = {}) {
    if (!spares().empty()) {
      this->swap(spares().back());
      spares().pop_back();
    }
    this->assign(count, value);
  }
  PooledVector(const PooledVector&) = delete;
  PooledVector& operator=(const PooledVector&) = delete;

  ~PooledVector() {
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
