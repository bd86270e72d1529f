#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <shared_mutex>

#include "solvers/bottom_up_filler.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// Some seconds of one core.
inline constexpr Work kWorkPerPiece = 12'000'000'000;

// The Grundy values of a game that is given by its moves, worked out as far as they are asked for.
//
// Two methods race for each missing value, and share what they find. A depth-first search visits only what
// the piece can reach, wherever its moves lead, and finds the faults. A BottomUpFiller is some tens of times
// as fast for each piece, but does all the smaller ones. So the sweep wins for "x - 1" from 10^7 and the
// search for "x // 2" from 10^18, and no problem file has to choose.
//
// Threads: calls may overlap. Readers share a lock, and one thread at a time adds values.
class MoveTable {
 public:
  static constexpr std::size_t kLargestMemo = std::size_t{1} << 21;

  // Misère play requires that every move leaves one piece. See Mex for its values.
  MoveTable(std::unique_ptr<MoveSource> source, std::size_t width, bool misere,
            Work work_per_piece = kWorkPerPiece);

  // Throws PieceError for the first piece that has no value. The table stays usable.
  void find_values(Pieces pieces, std::span<Grundy> values) const;

  [[nodiscard]] std::size_t memory() const { return memory_; }
  // Not while a call to find_values is under way.
  [[nodiscard]] Work work_done() const { return search_work_ + filler_work_; }

 private:
  struct StackEntry {
    Piece piece;
    bool is_in_progress = false;  // Its moves have been listed, and it waits for those above it on the stack.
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
  mutable std::vector<CachedError>
      cached_errors_;  // The latest, since finding a fault again can take seconds.
};

}  // namespace casemill::solvers
