#pragma once

#include <unordered_map>
#include <vector>

#include "solvers/move_source.h"

namespace casemill::solvers {

// Stores the values of pieces. Pieces in a box with a corner at 0 are kept in an array, and the others in a
// hash map. The array is in lexicographic order, so growing the box's first side only appends to the array.
class PieceStore {
 public:
  // A Grundy value, or one of the special values below.
  using Cell = std::uint32_t;
  static constexpr Cell kNoMove = 1U << 29;
  static constexpr Cell kUnknown = 1U << 30;
  static constexpr Cell kInProgress = kUnknown | 1U << 31;  // Waits for the values of other pieces.

  // An index into cells(). Two special cells precede the box, so any piece can be looked up without a branch.
  using Place = std::uint32_t;
  static constexpr Place kOutside = 0;
  static constexpr Place kNegative = 1;
  static constexpr Place kFirstPlace = 2;

  explicit PieceStore(std::size_t width) : width_(width) {}

  [[nodiscard]] Cell find(const Piece& piece) const {
    if (const Place place = place_of(piece); place != kOutside) return cells_[place];
    const auto known = memo_.find(piece);
    return known == memo_.end() ? kUnknown : known->second;
  }
  void set(const Piece& piece, Cell cell);

  [[nodiscard]] const Piece& sides() const { return sides_; }
  [[nodiscard]] std::span<Cell> cells() { return cells_; }
  [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
  // Requires: kFirstPlace <= place < cells().size().
  [[nodiscard]] Piece piece_at(Place place) const;
  // Computes the places of `count` pieces. `columns` has one column for each number of a piece.
  void find_places(const std::int64_t* const* columns, std::size_t count, Place* places) const;

  // Takes time linear in the cells and in the hash map's entries. Requires: no side shrinks.
  void grow_box(const Piece& sides);

  [[nodiscard]] std::size_t memo_size() const { return memo_.size(); }
  void clear_memo() { memo_ = Memo(); }
  [[nodiscard]] std::size_t memory() const;

 private:
  struct Hash {
    std::size_t operator()(const Piece& piece) const noexcept {
      std::uint64_t hash = 0;
      for (std::size_t axis = kWidestPiece; axis-- > 0;) hash = hash * 0x9e3779b97f4a7c15 + piece[axis];
      return hash;
    }
  };
  using Memo = std::unordered_map<Piece, Cell, Hash>;

  [[nodiscard]] Place place_of(const Piece& piece) const {
    std::uint64_t index = 0;
    for (std::size_t axis = 0; axis < width_; ++axis) {
      if (piece[axis] >= sides_[axis]) return kOutside;
      index = index * sides_[axis] + piece[axis];
    }
    return static_cast<Place>(kFirstPlace + index);
  }

  std::size_t width_;
  Piece sides_{};
  std::vector<Cell> cells_{kUnknown, kNoMove};
  Memo memo_;
};

}  // namespace casemill::solvers
