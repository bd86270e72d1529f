#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <shared_mutex>

#include "solvers/bottom_up_filler.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// A few seconds on one core.
inline constexpr Work kWorkPerPiece = 12'000'000'000;

// Computes and caches the Grundy values of a game that is defined by its moves.
//
// Two methods take turns on each missing value, and share their results. A depth-first search visits only the
// reachable pieces, wherever the moves lead, and detects errors. A BottomUpFiller is tens of times faster per
// piece, but computes all smaller pieces. So the filler suits "x - 1" from 10^7, the search suits "x // 2"
// from 10^18, and the problem file need not choose.
//
// Thread-safe. Readers share a lock, and one thread at a time adds values.
class MoveTable {
 public:
  static constexpr std::size_t kLargestMemo = std::size_t{1} << 21;

  // With `misere`, every move must leave exactly one piece. See Mex for the values under misère play.
  MoveTable(std::unique_ptr<MoveSource> source, std::size_t width, bool misere,
            Work work_per_piece = kWorkPerPiece);

  // Throws PieceError for the first piece that has no value. The table remains usable afterwards.
  void find_values(Pieces pieces, std::span<Grundy> values) const;

  [[nodiscard]] std::size_t memory() const { return memory_; }

 private:
  struct StackEntry {
    Piece piece;
    bool is_in_progress = false;  // Its moves are listed, and it waits for the entries above it.
  };
  struct CachedError {
    Piece asked;
    PieceError why;
  };

  [[nodiscard]] std::size_t read_known(Pieces pieces, std::span<Grundy> values) const;
  void compute(const Piece& piece) const;
  [[nodiscard]] Work work_limit_for(const Piece& piece) const;
  void run_both_methods(Work work) const;
  void search_step(Work& work) const;
  [[nodiscard]] bool mark_moves(const MoveBlock& block, bool& has_moves, Work& work) const;
  [[noreturn]] void fail_on_cycle(const Piece& repeated) const;

  const std::unique_ptr<MoveSource> source_;
  const std::size_t width_;
  const Work work_per_piece_;

  mutable std::shared_mutex mutex_;
  mutable std::atomic<std::size_t> memory_ = 0;
  mutable PieceStore store_;
  mutable Mex mex_;
  mutable BottomUpFiller filler_;
  mutable Work search_work_ = 0;
  mutable Work filler_work_ = 0;
  mutable std::deque<StackEntry> stack_;
  mutable std::vector<Piece> missing_;
  mutable std::vector<std::uint64_t> remains_;
  mutable std::vector<CachedError> cached_errors_;  // Finding an error again can take seconds.
};

}  // namespace casemill::solvers
