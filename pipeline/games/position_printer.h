#pragma once

#include "pipeline/games/answer_text.h"
#include "pipeline/games/engine.h"

namespace casemill {

// Plays positions and prints their answers, a batch at a time. One thread at a time.
class PositionPrinter {
 public:
  // Everything must outlive the printer.
  PositionPrinter(const GameSpec& game, const GameEngine& engine, AnswerText& answers)
      : game_(game), engine_(engine), answers_(answers) {}

  // For the next cases, or for the next positions of a case that has many. Row 0 of the batch's inputs is the
  // first of such a case. With `each_move` the batch must have just one row.
  // Throws AnswerText::BufferFull, and Failure with no place. After a Failure nothing of the batch has been
  // printed, except with `each_move`.
  void print(const expression::Batch& positions);
  // After the positions of a case that has many.
  void end_case(std::size_t positions);

 private:
  using Slot = AnswerTemplate::Slot;

  [[nodiscard]] expression::Values& column(Slot slot) { return columns_[static_cast<std::size_t>(slot)]; }
  void clear_columns();
  void add_result(PositionResult result, std::uint64_t case_number);
  // Each adds a row to the columns for {count} and a move.
  void add_first_move(PositionResult result, const SolvedPosition& position);
  void add_move(solvers::Count count, solvers::Pieces pieces, const WinningMove* move);

  void print_each_move(const expression::Batch& one, const SolvedPosition& position);
  // The columns must have `rows` rows. If `positions` has only one, that holds for all.
  void evaluate_placeholders(const AnswerTemplate& lines, const expression::Batch& positions,
                             std::size_t rows);
  void print_answers(const expression::Batch& positions);
  void print_line(const AnswerTemplate& lines, std::size_t row);

  const GameSpec& game_;
  const GameEngine& engine_;
  AnswerText& answers_;

  std::vector<PositionResult> position_results_;
  std::array<expression::Values, AnswerTemplate::kSlotNames.size()> columns_;  // By slot.
  std::array<std::vector<expression::Values>, 4> placeholders_;                // By template, then by piece.
  std::string text_;
};

}  // namespace casemill
