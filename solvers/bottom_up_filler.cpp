#include "solvers/bottom_up_filler.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace casemill::solvers {
namespace {

using Cell = PieceStore::Cell;

// The preferred number of places in a batch. This many fit in the L2 cache.
constexpr std::size_t kUsualPlaces = 1 << 13;
constexpr std::size_t kMaxPlaces = 1 << 23;
constexpr std::size_t kLargestBatch = 512;
constexpr std::uint64_t kFirstCells = 1024;
constexpr std::uint64_t kSkipsAlwaysAllowed = 256;

// These costs are in units of Work.
constexpr Work kRunCost = 30;
constexpr Work kCellCost = 4;
constexpr Work kMemoEntryCost = 60;
constexpr Work kFailureCost = 20'000;

// Marks the values of moves that each leave `parts` pieces. If `kParts` is not 0, it equals `parts`. This is
// the hot loop for games with many moves.
template <std::size_t kParts>
void mark_moves(const Cell* cells, const PieceStore::Place* places, std::size_t moves, std::size_t parts,
                std::size_t stride, Mex::Marker mark, BottomUpFiller::MoveSummary& summary) {
  // Returns the XOR of a move's cells. Their OR goes into `marks`, and shows whether any cell is special.
  const auto value_of = [&](std::size_t move, Cell& marks) {
    Cell value = 0;
    for (std::size_t part = 0; part < (kParts != 0 ? kParts : parts); ++part) {
      const Cell cell = cells[places[part * stride + move]];
      value ^= cell;
      marks |= cell;
    }
    return value;
  };
  // Load a whole group before marking it, because the CPU may stall a load until it knows the addresses of
  // all earlier stores.
  std::size_t move = 0;
  for (std::array<Cell, 4> group; move + group.size() <= moves; move += group.size()) {
    Cell marks = 0;
    for (std::size_t index = 0; index < group.size(); ++index) group[index] = value_of(move + index, marks);
    if (marks >= PieceStore::kNoMove) break;
    for (const Cell value : group) mark(value);
  }
  std::size_t unmarked = 0;
  for (; move < moves; ++move) {
    Cell marks = 0;
    const Cell value = value_of(move, marks);
    if (marks < PieceStore::kNoMove) [[likely]] {
      mark(value);
    } else {
      ++unmarked;
      summary.lacks_a_value |= (marks & PieceStore::kNoMove) == 0;
    }
  }
  summary.has_moves |= unmarked < moves;
}

}  // namespace

void BottomUpFiller::extend_target(const Piece& piece) {
  Piece sides = target_;
  std::uint64_t volume = 1;
  for (std::size_t axis = 0; axis < width_; ++axis) {
    if (piece[axis] >= kMaxCells) return;
    sides[axis] = std::max(sides[axis], piece[axis] + 1);
    volume *= sides[axis];
    if (volume > kMaxCells) return;
  }
  target_ = sides;
}

bool BottomUpFiller::has_target_shape() const {
  return std::equal(target_.begin() + 1, target_.end(), store_.sides().begin() + 1);
}

bool BottomUpFiller::is_worthwhile() const {
  if (!has_target_shape()) return true;
  return skipped_ <= kSkipsAlwaysAllowed + 4 * filled_ &&
         (next_ < store_.cells().size() || store_.sides()[0] < target_[0]);
}

void BottomUpFiller::step(Work& work) {
  if (!has_target_shape() || next_ == store_.cells().size()) return grow_box(work);
  const Place first = next_;
  choose_batch();
  work -= kCellCost * (next_ - first);
  if (batch_.empty()) return;
  if (!list_batch(work)) {
    work -= kFailureCost;
    if (batch_.size() == 1) {
      ++skipped_;
    } else {
      retry_singly_until_ = std::exchange(next_, first);
    }
    return;
  }
  sort_runs();
  for (std::size_t index = 0, start = 0; index < batch_.size(); start = run_ends_[index++]) {
    mark(std::span(sorted_runs_).subspan(start, run_ends_[index] - start));
    store_value(batch_[index]);
  }
  work -= static_cast<Work>(places_listed_) + kRunCost * std::ssize(runs_);
  batch_size_ = std::clamp<std::size_t>(batch_.size() * kUsualPlaces / (places_listed_ + 1), 1,
                                        std::min(2 * batch_size_, kLargestBatch));
}

// The first side doubles as the filler reaches its end, so an abandoned fill has used little memory.
void BottomUpFiller::grow_box(Work& work) {
  Piece sides = target_;
  const std::uint64_t layer = std::reduce(sides.begin() + 1, sides.begin() + width_, 1ULL, std::multiplies());
  const std::uint64_t layers = store_.sides()[0];
  if (has_target_shape()) {
    sides[0] = std::min(target_[0], 2 * layers + kFirstCells / layer + 1);
  } else {
    sides[0] = layers;
    next_ = retry_singly_until_ = PieceStore::kFirstPlace;
    filled_ = skipped_ = 0;
  }
  work -= kCellCost * static_cast<Work>(sides[0] * layer) +
          kMemoEntryCost * static_cast<Work>(store_.memo_size());
  store_.grow_box(sides);
}

void BottomUpFiller::choose_batch() {
  const std::size_t size = next_ < retry_singly_until_ ? 1 : batch_size_;
  batch_.clear();
  batch_numbers_.clear();
  for (; next_ < store_.cells().size() && batch_.size() < size; ++next_) {
    if (store_.cells()[next_] < PieceStore::kUnknown) continue;
    batch_.push_back(next_);
    const Piece piece = store_.piece_at(next_);
    batch_numbers_.insert(batch_numbers_.end(), piece.begin(), piece.begin() + width_);
  }
}

bool BottomUpFiller::list_batch(Work& work) try {
  runs_.clear();
  places_used_ = places_listed_ = 0;
  summary_ = {};
  mex_.begin();
  source_.list_moves({batch_numbers_, width_}, work, [&](const MoveBlock& block) {
    add_block(block);
    // A batch of one piece has many moves. Mark them now, while they are still in the L1 cache.
    if (batch_.size() == 1) {
      mark(runs_);
      runs_.clear();
      places_used_ = 0;
    }
    return places_used_ <= kMaxPlaces;
  });
  return places_used_ <= kMaxPlaces;
} catch (const PieceError&) {
  return false;
}

void BottomUpFiller::add_block(const MoveBlock& block) {
  const auto first = static_cast<std::uint32_t>(places_used_);
  const auto rows = static_cast<std::uint32_t>(block.ends.empty() ? block.count : block.ends.back());
  const auto parts = static_cast<std::uint32_t>(block.columns.size() / width_);
  places_used_ += std::size_t{rows} * parts + 1;
  places_listed_ += places_used_ - first;
  if (places_.size() < places_used_) places_.resize(2 * places_used_);
  for (std::size_t part = 0; part < parts; ++part)
    store_.find_places(&block.columns[part * width_], rows, &places_[first + part * rows]);

  const bool has_one_origin = block.origins.size() == 1;
  for (std::uint32_t move = 0, end = 0; move < block.count; move = end) {
    const auto origin = static_cast<std::uint32_t>(block.origins[has_one_origin ? 0 : move]);
    end = move + 1;
    if (block.ends.empty()) {
      if (has_one_origin) end = rows;
      while (end < rows && block.origins[end] == origin) ++end;
      runs_.push_back({origin, first + move, end - move, parts, rows});
    } else {
      const auto start = static_cast<std::uint32_t>(move == 0 ? 0 : block.ends[move - 1]);
      runs_.push_back({origin, first + start, 1, static_cast<std::uint32_t>(block.ends[move]) - start, 1});
    }
  }
}

// Sorts the runs by their piece, with a counting sort.
void BottomUpFiller::sort_runs() {
  run_ends_.assign(batch_.size(), 0);
  for (const Run& run : runs_) ++run_ends_[run.origin];
  std::exclusive_scan(run_ends_.begin(), run_ends_.end(), run_ends_.begin(), 0U);
  sorted_runs_.resize(runs_.size());
  for (const Run& run : runs_) sorted_runs_[run_ends_[run.origin]++] = run;
}

void BottomUpFiller::mark(std::span<const Run> runs) {
  for (const Run& run : runs) {
    const auto mark_run = run.parts == 1 ? mark_moves<1> : run.parts == 2 ? mark_moves<2> : mark_moves<0>;
    mark_run(store_.cells().data(), &places_[run.first], run.moves, run.parts, run.stride, mex_.marker(),
             summary_);
  }
}

// Requires: all the moves of the piece have been marked.
void BottomUpFiller::store_value(Place place) {
  ++(summary_.lacks_a_value ? skipped_ : filled_);
  if (!summary_.lacks_a_value) store_.cells()[place] = mex_.finish(summary_.has_moves);
  summary_ = {};
  mex_.begin();
}

}  // namespace casemill::solvers
