#pragma once

#include "solvers/mex.h"
#include "solvers/piece_store.h"

namespace casemill::solvers {

// Fills the array of a PieceStore in order, which suits games whose moves lead to smaller pieces. It lists
// the moves of many pieces at once, and needs no hashing. A piece is skipped if its moves are undefined or
// lead to an unknown value, because no position may ever reach that piece.
class BottomUpFiller {
 public:
  static constexpr std::uint64_t kMaxCells = std::uint64_t{1} << 24;

  struct MoveSummary {
    bool has_moves = false;
    bool lacks_a_value = false;
  };

  // The arguments must outlive the filler.
  BottomUpFiller(MoveSource& source, PieceStore& store, Mex& mex, std::size_t width)
      : source_(source), store_(store), mex_(mex), width_(width) {}

  // Extends the target box to include this piece, unless the box would become too large.
  void extend_target(const Piece& piece);

  // Returns false once the target box is full, or if most pieces are being skipped.
  [[nodiscard]] bool is_worthwhile() const;

  // Computes the next batch of pieces, or grows the box. Requires: is_worthwhile().
  void step(Work& work);

 private:
  using Place = PieceStore::Place;

  // Consecutive moves of one piece. Part p of move m is at places_[first + p * stride + m].
  struct Run {
    std::uint32_t origin = 0;
    std::uint32_t first = 0;
    std::uint32_t moves = 0;
    std::uint32_t parts = 0;
    std::uint32_t stride = 0;
  };

  // Returns whether every side but the first has its target length, so that growing the box only appends.
  [[nodiscard]] bool has_target_shape() const;
  void grow_box(Work& work);
  void choose_batch();
  // Returns false if a piece's moves are undefined, or if there are too many moves.
  [[nodiscard]] bool list_batch(Work& work);
  void add_block(const MoveBlock& block);
  void sort_runs();
  void mark(std::span<const Run> runs);
  void store_value(Place place);

  MoveSource& source_;
  PieceStore& store_;
  Mex& mex_;
  const std::size_t width_;

  Piece target_{};  // The side lengths that the box should grow to.
  Place next_ = PieceStore::kFirstPlace;
  Place retry_singly_until_ = 0;  // A failed batch is retried one piece at a time, up to here.
  std::size_t batch_size_ = 1;
  std::uint64_t filled_ = 0;
  std::uint64_t skipped_ = 0;

  std::vector<Place> batch_;
  std::vector<std::uint64_t> batch_numbers_;
  std::vector<Place> places_;
  std::size_t places_used_ = 0;
  std::size_t places_listed_ = 0;  // Includes the places that have already been marked.
  MoveSummary summary_;
  std::vector<Run> runs_;
  std::vector<Run> sorted_runs_;
  std::vector<std::uint32_t> run_ends_;  // For each piece of the batch, the end of its runs.
};

}  // namespace casemill::solvers
