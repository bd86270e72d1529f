#include "solvers/piece_store.h"

#include <algorithm>
#include <utility>

#include "solvers/vectorised.h"

namespace casemill::solvers {
namespace {

using Place = PieceStore::Place;

// Places are computed one axis at a time, so that each loop is vectorised. Before the last axis, a piece
// outside the box has kLeftBox set, and a piece with a negative number also has kIsNegative. The last axis
// converts these flags to kOutside or kNegative.
constexpr Place kLeftBox = 1U << 31;
constexpr Place kIsNegative = 1U << 30;

CASEMILL_VECTORISED void add_axis(const std::int64_t* __restrict numbers, std::size_t count,
                                  std::int64_t side, bool is_first, bool is_last, Place* __restrict places) {
  for (std::size_t row = 0; row < count; ++row) {
    const Place before = is_first ? 0 : places[row];
    const Place marks = (before & (kLeftBox | kIsNegative)) | (numbers[row] >= side ? kLeftBox : 0) |
                        (numbers[row] < 0 ? kLeftBox | kIsNegative : 0);
    const Place index = before * static_cast<Place>(side) + static_cast<Place>(numbers[row]);
    const Place inside = is_last ? index + PieceStore::kFirstPlace : index;
    const Place outside = is_last ? marks >> 30 & PieceStore::kNegative : marks;
    places[row] = marks == 0 ? inside : outside;
  }
}

// A special case of add_axis for pieces of one number, which is three times as fast.
CASEMILL_WIDELY_VECTORISED void place_numbers(const std::int64_t* __restrict numbers, std::size_t count,
                                              Place side, Place* __restrict places) {
  for (std::size_t row = 0; row < count; ++row) {
    const auto low = static_cast<Place>(numbers[row]);
    const auto high = static_cast<Place>(static_cast<std::uint64_t>(numbers[row]) >> 32);
    places[row] = high == 0 && low < side ? low + PieceStore::kFirstPlace : high >> 31;
  }
}

}  // namespace

void PieceStore::set(const Piece& piece, Cell cell) {
  if (const Place place = place_of(piece); place != kOutside) {
    cells_[place] = cell;
  } else if (cell == kUnknown) {
    memo_.erase(piece);
  } else {
    memo_.insert_or_assign(piece, cell);
  }
}

Piece PieceStore::piece_at(Place place) const {
  Piece piece{};
  place -= kFirstPlace;
  for (std::size_t axis = width_ - 1; axis > 0; --axis) {
    piece[axis] = place % static_cast<Place>(sides_[axis]);
    place /= static_cast<Place>(sides_[axis]);
  }
  piece[0] = place;
  return piece;
}

void PieceStore::find_places(const std::int64_t* const* columns, std::size_t count, Place* places) const {
  if (width_ == 1) return place_numbers(columns[0], count, static_cast<Place>(sides_[0]), places);
  for (std::size_t axis = 0; axis < width_; ++axis)
    add_axis(columns[axis], count, static_cast<std::int64_t>(sides_[axis]), axis == 0, axis + 1 == width_,
             places);
}

void PieceStore::grow_box(const Piece& sides) {
  std::size_t volume = 1;
  for (std::size_t axis = 0; axis < width_; ++axis) volume *= sides[axis];
  PieceStore older(width_);
  if (!std::equal(sides.begin() + 1, sides.end(), sides_.begin() + 1)) {
    older.sides_ = sides_;
    std::swap(older.cells_, cells_);
  }
  sides_ = sides;
  cells_.reserve(kFirstPlace + volume);
  cells_.resize(kFirstPlace + volume, kUnknown);
  for (Place place = kFirstPlace; place < older.cells_.size(); ++place)
    cells_[place_of(older.piece_at(place))] = older.cells_[place];
  std::erase_if(memo_, [&](const auto& entry) {
    const Place place = place_of(entry.first);
    if (place != kOutside) cells_[place] = entry.second;
    return place != kOutside;
  });
}

std::size_t PieceStore::memory() const {
  constexpr std::size_t kBytesPerEntry = 80;
  return cells_.capacity() * sizeof(Cell) + memo_.size() * kBytesPerEntry;
}

}  // namespace casemill::solvers
