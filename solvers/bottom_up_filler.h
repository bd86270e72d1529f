#pragma once

#include "solvers/mex.h"
#include "solvers/piece_store.h"

namespace casemill::solvers {

// Fills a store's box in order, which suits games whose moves lead downward. Moves are listed for many pieces
// at once, and looked up without hashing. It is speculation: a piece whose moves are undefined, or lead to an
// unknown value, is passed over, since no position may ever reach it.
class BottomUpFiller {
 public:
  static constexpr std::uint64_t kMostCells = std::uint64_t{1} << 24;

  // What the moves of one piece have shown so far.
  struct MoveSummary {
    bool has_moves = false;
    bool lacks_a_value = false;
  };

  // All must outlive the sweep.
  BottomUpFiller(MoveSource& source, PieceStore& store, Mex& mex, std::size_t width)
      : source_(source), store_(store), mex_(mex), width_(width) {}

  // Makes the box that is aimed at cover this piece too, unless that would be too large.
  void extend_target(const Piece& piece);

  // False once the aim is reached, or most pieces turn out to be passed over.
  [[nodiscard]] bool is_worthwhile() const;

  // Does the next pieces, or makes room for them. Requires: is_worthwhile().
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

  // Whether every side but the first is as aimed at, so that growing only appends.
  [[nodiscard]] bool has_target_shape() const;
  void grow_box(Work& work);
  void choose_batch();
  // Returns false if some piece's moves are undefined, or too many.
  [[nodiscard]] bool list_batch(Work& work);
  void add_block(const MoveBlock& block);
  void sort_runs();
  void mark(std::span<const Run> runs);
  void store_value(Place place);

  MoveSource& source_;
  PieceStore& store_;
  Mex& mex_;
  const std::size_t width_;

  Piece target_{};  // The sides that the box is to grow to.
  Place next_ = PieceStore::kFirstPlace;
  Place retry_singly_until_ = 0;  // A batch that failed is done again piece by piece.
  std::size_t batch_size_ = 1;
  std::uint64_t filled_ = 0;
  std::uint64_t skipped_ = 0;

  std::vector<Place> batch_;
  std::vector<std::uint64_t> batch_numbers_;
  std::vector<Place> places_;
  std::size_t places_used_ = 0;
  std::size_t places_listed_ = 0;  // With those that have been marked already.
  MoveSummary summary_;
  std::vector<Run> runs_;
  std::vector<Run> sorted_runs_;
  std::vector<std::uint32_t> run_ends_;  // For each piece of the batch.
};

}  // namespace casemill::solvers
