#include "solvers/move_table.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace casemill::solvers {
namespace {

using Cause = PieceError::Cause;
using Cell = PieceStore::Cell;

// The filler gets this many steps for each step of the search.
constexpr Work kFillerShare = 16;
// These costs are in units of Work.
constexpr Work kLookupCost = 30;
constexpr Work kStackCost = 200;

// A piece may have endless moves, so stop listing them once this many lead to unknown values.
constexpr std::size_t kMaxMissing = 4096;
constexpr std::size_t kDeepestStack = MoveTable::kLargestMemo;
constexpr std::size_t kCachedErrors = 16;

}  // namespace

MoveTable::MoveTable(std::unique_ptr<MoveSource> source, std::size_t width, bool misere, Work work_per_piece)
    : source_(std::move(source)),
      width_(width),
      work_per_piece_(work_per_piece),
      store_(width),
      mex_(misere),
      filler_(*source_, store_, mex_, width) {}

void MoveTable::find_values(Pieces pieces, std::span<Grundy> values) const {
  std::size_t done = 0;
  {
    const std::shared_lock lock(mutex_);
    done = read_known(pieces, values);
  }
  if (done == values.size()) return;
  const std::scoped_lock lock(mutex_);
  for (std::size_t index = done; index < values.size(); ++index) filler_.extend_target(pieces[index]);
  while ((done += read_known(pieces.slice(done, values.size() - done), values.subspan(done))) < values.size())
    compute(pieces[done]);
}

// Copies known values up to the first unknown piece, and returns how many were copied.
std::size_t MoveTable::read_known(Pieces pieces, std::span<Grundy> values) const {
  const std::span box = std::as_const(store_).cells().subspan(PieceStore::kFirstPlace);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const bool is_plain = width_ == 1 && pieces.numbers[index] < box.size();
    const Cell cell = is_plain ? box[pieces.numbers[index]] : store_.find(pieces[index]);
    if (cell >= PieceStore::kUnknown) return index;
    values[index] = cell;
  }
  return values.size();
}

void MoveTable::compute(const Piece& piece) const {
  if (const auto known = std::ranges::find(cached_errors_, piece, &CachedError::asked);
      known != cached_errors_.end())
    throw PieceError(known->why);
  const auto unwind = [&] {
    for (const StackEntry& entry : std::exchange(stack_, {})) {
      if (entry.is_in_progress && store_.find(entry.piece) == PieceStore::kInProgress)
        store_.set(entry.piece, PieceStore::kUnknown);
    }
  };
  try {
    stack_.push_back({piece});
    run_both_methods(work_limit_for(piece));
    memory_ = store_.memory();
  } catch (PieceError& error) {
    if (error.pieces.empty()) error.pieces = {error.cause == Cause::kUndefined ? stack_.back().piece : piece};
    unwind();
    // Reset the counters, or the next piece, which may be easy, would wait for the filler to use its share.
    filler_work_ = search_work_ = 0;
    // The entries left by a failed search would leave no room for the pieces of other files.
    if (store_.memo_size() > kLargestMemo / 2) store_.clear_memo();
    memory_ = store_.memory();
    if (cached_errors_.size() == kCachedErrors) cached_errors_.pop_back();
    cached_errors_.insert(cached_errors_.begin(), {piece, error});
    throw;
  } catch (...) {
    unwind();
    throw;
  }
}

// A file with one piece that is too large usually has many, and each thread would spend seconds on one. So a
// piece gets a much lower limit if it is about as large as a piece that has already failed, or larger.
Work MoveTable::work_limit_for(const Piece& piece) const {
  const auto is_as_large = [&](const CachedError& cached) {
    const bool is_past_any_box = std::ranges::max(piece) >= BottomUpFiller::kMaxCells;
    return cached.why.cause == Cause::kTooLarge &&
           (is_past_any_box || std::ranges::equal(piece, cached.asked, std::greater_equal()));
  };
  return std::ranges::any_of(cached_errors_, is_as_large) ? work_per_piece_ / 64 : work_per_piece_;
}

void MoveTable::run_both_methods(Work work) const {
  while (!stack_.empty()) {
    if (work < 0) throw PieceError(Cause::kTooLarge);
    const bool can_search = stack_.size() < kDeepestStack && store_.memo_size() < kLargestMemo;
    const Work before = work;
    if ((filler_work_ < kFillerShare * search_work_ || !can_search) && filler_.is_worthwhile()) {
      filler_.step(work);
      filler_work_ += before - work;
    } else if (can_search || store_.find(stack_.back().piece) < PieceStore::kUnknown) {
      search_step(work);
      search_work_ += before - work;
    } else {
      throw PieceError(Cause::kTooLarge);
    }
  }
}

// Computes the value of the piece on top of the stack, or pushes the pieces that it depends on.
void MoveTable::search_step(Work& work) const {
  const Piece piece = stack_.back().piece;
  if (store_.find(piece) < PieceStore::kUnknown) return stack_.pop_back();
  bool has_moves = false;
  missing_.clear();
  mex_.begin();
  source_->list_moves({std::span(piece).first(width_), width_}, work,
                      [&](const MoveBlock& block) { return mark_moves(block, has_moves, work); });
  if (missing_.empty()) {
    store_.set(piece, mex_.finish(has_moves));
    return stack_.pop_back();
  }
  stack_.back().is_in_progress = true;
  store_.set(piece, PieceStore::kInProgress);
  // Put the smallest piece on top. If moves lead to smaller pieces, its own moves are then mostly known.
  std::ranges::sort(missing_, std::greater());
  missing_.erase(std::ranges::unique(missing_).begin(), missing_.end());
  for (const Piece& next : missing_) {
    if (store_.find(next) == PieceStore::kInProgress) fail_on_cycle(next);
    filler_.extend_target(next);
    stack_.push_back({next});
  }
  work -= kStackCost * std::ssize(missing_);
}

// Marks the moves' values, and adds unknown pieces to `missing_`. Returns whether to list more moves.
bool MoveTable::mark_moves(const MoveBlock& block, bool& has_moves, Work& work) const {
  for (std::size_t move = 0; move < block.count; ++move) {
    remains_.clear();
    if (!block.append_result(move, remains_)) continue;
    has_moves = true;
    const Pieces left{remains_, width_};
    Cell value = 0;
    for (std::size_t part = 0; part * width_ < remains_.size(); ++part) {
      const Cell cell = store_.find(left[part]);
      if (cell >= PieceStore::kUnknown) missing_.push_back(left[part]);
      value ^= cell;
      work -= kLookupCost;
    }
    if (missing_.empty()) mex_.marker()(value);
  }
  return missing_.size() < kMaxMissing;
}

void MoveTable::fail_on_cycle(const Piece& repeated) const {
  std::vector<Piece> cycle;
  for (const StackEntry& entry : stack_) {
    if (entry.is_in_progress && (entry.piece == repeated || !cycle.empty())) cycle.push_back(entry.piece);
  }
  throw PieceError(Cause::kCycle, "", std::move(cycle));
}

}  // namespace casemill::solvers
