#include "solvers/move_table.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace casemill::solvers {
namespace {

using Cause = UnusablePiece::Cause;
using Cell = PieceStore::Cell;

// The sweep gets this many steps for each of the search's.
constexpr Work kSweepShare = 16;
// In steps of work.
constexpr Work kLookupCost = 30;
constexpr Work kStackCost = 200;

// A piece may have endless moves, so the search turns to the missing values once it knows this many.
constexpr std::size_t kMostMissing = 4096;
constexpr std::size_t kDeepestStack = MoveTable::kLargestMemo;
constexpr std::size_t kRefusalsKept = 16;

}  // namespace

MoveTable::MoveTable(std::unique_ptr<MoveSource> source, std::size_t width, bool misere,
                     Work work_for_a_piece)
    : source_(std::move(source)),
      width_(width),
      work_for_a_piece_(work_for_a_piece),
      store_(width),
      mex_(misere),
      sweep_(*source_, store_, mex_, width) {}

void MoveTable::find_values(Pieces pieces, std::span<Grundy> values) const {
  std::size_t done = 0;
  {
    const std::shared_lock lock(mutex_);
    done = read_known(pieces, values);
  }
  if (done == values.size()) return;
  const std::scoped_lock lock(mutex_);
  for (std::size_t index = done; index < values.size(); ++index) sweep_.aim_at(pieces[index]);
  while ((done += read_known(pieces.slice(done, values.size() - done), values.subspan(done))) < values.size())
    learn(pieces[done]);
}

// Returns how many come before the first that is unknown.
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

void MoveTable::learn(const Piece& piece) const {
  if (const auto known = std::ranges::find(refusals_, piece, &Refusal::asked); known != refusals_.end())
    throw UnusablePiece(known->why);
  const auto unwind = [&] {
    for (const Waiting& waiting : std::exchange(stack_, {})) {
      if (waiting.is_open && store_.find(waiting.piece) == PieceStore::kOpen)
        store_.set(waiting.piece, PieceStore::kUnknown);
    }
  };
  try {
    stack_.push_back({piece});
    race(allowance_for(piece));
    memory_ = store_.memory();
  } catch (UnusablePiece& unusable) {
    if (unusable.pieces.empty())
      unusable.pieces = {unusable.cause == Cause::kUndefined ? stack_.back().piece : piece};
    unwind();
    // Or the next piece, which may be an easy one, would wait while the sweep caught up with its share.
    sweep_work_ = search_work_ = 0;
    // What a hopeless search has left would crowd out the pieces of other files.
    if (store_.memo_size() > kLargestMemo / 2) store_.clear_memo();
    memory_ = store_.memory();
    if (refusals_.size() == kRefusalsKept) refusals_.pop_back();
    refusals_.insert(refusals_.begin(), {piece, unusable});
    throw;
  } catch (...) {
    unwind();
    throw;
  }
}

// A file that has one hopeless piece has many, and each thread would spend seconds on its own. So a piece
// of about the size of one that was out of reach, or larger, gets only a short try.
Work MoveTable::allowance_for(const Piece& piece) const {
  const auto is_as_large = [&](const Refusal& refusal) {
    const bool is_past_any_box = std::ranges::max(piece) >= BoxSweep::kMostCells;
    return refusal.why.cause == Cause::kOutOfReach &&
           (is_past_any_box || std::ranges::equal(piece, refusal.asked, std::greater_equal()));
  };
  return std::ranges::any_of(refusals_, is_as_large) ? work_for_a_piece_ / 64 : work_for_a_piece_;
}

void MoveTable::race(Work work) const {
  while (!stack_.empty()) {
    if (work < 0) throw UnusablePiece(Cause::kOutOfReach);
    const bool can_search = stack_.size() < kDeepestStack && store_.memo_size() < kLargestMemo;
    const Work before = work;
    if ((sweep_work_ < kSweepShare * search_work_ || !can_search) && sweep_.is_worthwhile()) {
      sweep_.step(work);
      sweep_work_ += before - work;
    } else if (can_search || store_.find(stack_.back().piece) < PieceStore::kUnknown) {
      search_step(work);
      search_work_ += before - work;
    } else {
      throw UnusablePiece(Cause::kOutOfReach);
    }
  }
}

// Gives the piece on top of the stack its value, or stacks the pieces that it waits for.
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
  stack_.back().is_open = true;
  store_.set(piece, PieceStore::kOpen);
  // The smallest goes on top. Where moves lead downward, its own are then mostly known.
  std::ranges::sort(missing_, std::greater());
  missing_.erase(std::ranges::unique(missing_).begin(), missing_.end());
  for (const Piece& next : missing_) {
    if (store_.find(next) == PieceStore::kOpen) fail_on_cycle(next);
    sweep_.aim_at(next);
    stack_.push_back({next});
  }
  work -= kStackCost * std::ssize(missing_);
}

// Marks the moves' values, and notes the pieces that have none yet. Returns whether to go on.
bool MoveTable::mark_moves(const MoveBlock& block, bool& has_moves, Work& work) const {
  for (std::size_t move = 0; move < block.count; ++move) {
    remains_.clear();
    if (!block.append_remains(move, remains_)) continue;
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
  return missing_.size() < kMostMissing;
}

void MoveTable::fail_on_cycle(const Piece& repeated) const {
  std::vector<Piece> cycle;
  for (const Waiting& waiting : stack_) {
    if (waiting.is_open && (waiting.piece == repeated || !cycle.empty())) cycle.push_back(waiting.piece);
  }
  throw UnusablePiece(Cause::kCycle, "", std::move(cycle));
}

}  // namespace casemill::solvers
