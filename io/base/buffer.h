#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace casemill::io {

// A reusable array. Unlike a vector it is never zero-filled, so its memory costs nothing until written.
template <class T>
class Buffer {
  static_assert(std::is_trivially_default_constructible_v<T>);

 public:
  // Grows the array to at least `size` elements. Only the first `kept` elements keep their values.
  T* reserve(std::size_t size, std::size_t kept = 0) {
    if (size > capacity_) {
      const std::size_t capacity = std::max(size, 2 * capacity_);
      auto larger = std::make_unique_for_overwrite<T[]>(capacity);
      std::copy_n(data_.get(), kept, larger.get());
      data_ = std::move(larger);
      capacity_ = capacity;
    }
    return data_.get();
  }

  [[nodiscard]] T* data() const { return data_.get(); }

 private:
  std::unique_ptr<T[]> data_;
  std::size_t capacity_ = 0;
};

}  // namespace casemill::io
