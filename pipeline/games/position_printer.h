#pragma once

#include "pipeline/games/answer_text.h"
#include "pipeline/games/engine.h"

namespace casemill {

// Solves positions and prints their answers, a batch at a time. Not thread-safe.
class PositionPrinter {
 public:
  // The arguments must outlive the printer.
  PositionPrinter(const GameSpec& game, const GameEngine& engine, AnswerText& answers)
      : game_(game), engine_(engine), answers_(answers) {}

  // Prints the next cases or, if a case has many positions, its next positions. Row 0 of the inputs is then
  // the case's first position. With `each_move`, the batch must have one row. Throws AnswerText::BufferFull,
  // or Failure without a location. After a Failure, none of the batch has been printed, except with
  // `each_move`.
  void print(const expression::Batch& positions);
  // If a case has many positions, call this after its last position.
  void end_case(std::size_t positions);

 private:
  using Slot = AnswerTemplate::Slot;

  [[nodiscard]] expression::Values& column(Slot slot) { return columns_[static_cast<std::size_t>(slot)]; }
  void clear_columns();
  void add_result(PositionResult result, std::uint64_t case_number);
  // These two append one row to the columns for {count} and for the placeholders of a move.
  void add_first_move(PositionResult result, const SolvedPosition& position);
  void add_move(solvers::Count count, solvers::Pieces pieces, const WinningMove* move);

  void print_each_move(const expression::Batch& one, const SolvedPosition& position);
  // The columns must have `rows` rows. If `positions` has a single row, that row is used for all of them.
  void evaluate_placeholders(const AnswerTemplate& lines, const expression::Batch& positions,
                             std::size_t rows);
  void print_answers(const expression::Batch& positions);
  void print_line(const AnswerTemplate& lines, std::size_t row);

  const GameSpec& game_;
  const GameEngine& engine_;
  AnswerText& answers_;

  std::vector<PositionResult> position_results_;
  std::array<expression::Values, AnswerTemplate::kSlotNames.size()> columns_;  // Indexed by slot.
  std::array<std::vector<expression::Values>, 4> placeholders_;  // Indexed by template, then by segment.
  std::string text_;
};

}  // namespace casemill
