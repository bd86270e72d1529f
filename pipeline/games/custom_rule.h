#pragma once

#include <optional>

#include "pipeline/problem/game_spec.h"
#include "solvers/move_table.h"

namespace casemill {

// A game's `moves` and `grundy`, with one position's parameters. Calls may overlap.
// Members that take pieces throw solvers::PieceError for the first that has no value.
class CustomRule {
 public:
  // Returns false to stop. The pieces last for the call.
  using MoveResultVisitor = std::function<bool(solvers::Pieces)>;

  // The batch has one row. Both must outlive the rule. Throws Failure for parameters that no game has.
  CustomRule(const GameSpec& spec, const expression::Batch& parameters,
             solvers::Work work_per_piece = solvers::kWorkPerPiece);

  [[nodiscard]] const MovesGame& game() const { return game_; }
  [[nodiscard]] bool is_misere() const { return is_misere_; }

  // By the formula, if there is one.
  void find_values(solvers::Pieces pieces, std::span<solvers::Grundy> values) const {
    game_.grundy ? find_by_formula(pieces, values) : find_by_moves(pieces, values);
  }
  // The first requires that the game has `grundy`, and the second `moves`.
  void find_by_formula(solvers::Pieces pieces, std::span<solvers::Grundy> values) const;
  void find_by_moves(solvers::Pieces pieces, std::span<solvers::Grundy> values) const;

  // Visits the moves from one piece to pieces whose values have the XOR `target`, in the order of `moves`.
  // Returns false if the visitor did.
  bool for_each_move(solvers::Pieces from, solvers::Grundy target, solvers::Work& work,
                     const MoveResultVisitor& visit) const;

  // Only moves that subtract amounts from a fixed set can have one.
  [[nodiscard]] std::optional<solvers::Period> proved_period() const {
    return subtraction_ ? subtraction_->period() : std::nullopt;
  }
  // Not while values are being found.
  [[nodiscard]] solvers::Work work_done() const { return table_ ? table_->work_done() : 0; }
  [[nodiscard]] std::size_t memory() const {
    return subtraction_ ? subtraction_->memory() : table_ ? table_->memory() : 0;
  }

 private:
  const MovesGame& game_;
  bool is_misere_;
  expression::Batch parameters_;
  // A game with moves has one of these two.
  std::unique_ptr<solvers::Rule> subtraction_;
  std::optional<solvers::MoveTable> table_;
};

}  // namespace casemill
