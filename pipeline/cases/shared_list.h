#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace casemill {

// An append-only list whose copies share storage. Every chunk gets a copy of the cursor, so a plain vector
// would be copied once per chunk. Different copies may be used on different threads.
class SharedList {
 public:
  void push_back(std::uint64_t value) {
    own_.push_back(value);
    ++size_;
  }

  void clear() {
    shared_.reset();
    own_.clear();
    size_ = 0;
  }

  // Moves the values into shared storage. Until more are added, a copy then costs at most 2 KiB.
  void share() {
    constexpr std::size_t kSmallestPiece = 256;
    if (own_.size() < kSmallestPiece) return;
    shared_ = std::make_shared<const Piece>(Piece{std::move(shared_), std::move(own_)});
    own_.clear();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_shared() const { return shared_ != nullptr; }

  // Compares shared storage by address, so it may return false for equal lists that were built separately.
  [[nodiscard]] bool is_copy_of(const SharedList& other) const {
    return shared_ == other.shared_ && own_ == other.own_;
  }

  // Returns the values in an unspecified order.
  [[nodiscard]] std::vector<std::uint64_t> values() const {
    std::vector<std::uint64_t> all = own_;
    for (const Piece* piece = shared_.get(); piece != nullptr; piece = piece->earlier.get())
      all.insert(all.end(), piece->values.begin(), piece->values.end());
    return all;
  }

 private:
  struct Piece {
    std::shared_ptr<const Piece> earlier;
    std::vector<std::uint64_t> values;
  };

  std::shared_ptr<const Piece> shared_;
  std::vector<std::uint64_t> own_;
  std::size_t size_ = 0;
};

}  // namespace casemill
