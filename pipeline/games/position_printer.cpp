#include "pipeline/games/position_printer.h"

#include "pipeline/games/failures.h"
#include "pipeline/games/value_format.h"

namespace casemill {
namespace {

using expression::Batch;
using expression::Values;
using solvers::Pieces;
using solvers::Winner;

// Appends one row that holds a piece, or a list of pieces. A piece of several numbers is itself a list.
void add_pieces(std::initializer_list<Pieces> runs, bool is_list, std::size_t width, Values& values) {
  values.ends.resize((is_list ? 1 : 0) + (width > 1 ? 1 : 0));
  std::size_t count = 0;
  for (const Pieces& pieces : runs) {
    for (const std::uint64_t number : pieces.numbers) values.numbers.push_back(number);
    count += pieces.numbers.size() / width;
  }
  if (is_list) values.add_list(0, count);
  for (std::size_t piece = 0; width > 1 && piece < count; ++piece)
    values.add_list(values.ends.size() - 1, width);
}

// Returns 0 for win, 1 for lose, 2 for draw and 3 for each_move.
std::size_t index_of(const GameSpec& game, const AnswerTemplate& lines) {
  if (&lines == &game.win) return 0;
  if (&lines == &game.lose) return 1;
  return game.draw && &lines == &*game.draw ? 2 : 3;
}

}  // namespace

void PositionPrinter::print(const Batch& positions) {
  position_results_.resize(positions.rows);
  clear_columns();
  GameEngine::OnSolved on_solved;
  if (game_.each_move) {
    on_solved = [&](std::size_t /*row*/, const SolvedPosition& position) {
      print_each_move(positions, position);
    };
  } else if (game_.prints_moves() || game_.prints(Slot::kCount)) {
    on_solved = [&](std::size_t row, const SolvedPosition& position) {
      add_first_move(position_results_[row], position);
    };
  }
  engine_.solve_batch(positions, position_results_, on_solved);
  if (!game_.each_move) print_answers(positions);
}

void PositionPrinter::end_case(std::size_t positions) {
  // If each position has its own line, a case with no positions prints nothing.
  if (positions > 0 || !game_.join.ends_with('\n')) answers_.append("\n");
  answers_.end_case();
}

void PositionPrinter::clear_columns() {
  for (Values& values : columns_) values.clear();
}

void PositionPrinter::add_result(PositionResult result, std::uint64_t case_number) {
  column(AnswerTemplate::kWinnerSlot).numbers.push_back(static_cast<int>(result.winner));
  column(Slot::kGrundy).numbers.push_back(result.grundy);
  column(Slot::kCase).numbers.push_back(case_number);
}

void PositionPrinter::add_first_move(PositionResult result, const SolvedPosition& position) {
  const bool is_won = result.winner == Winner::kFirst;
  const solvers::Count count =
      is_won && (game_.each_move || game_.prints(Slot::kCount)) ? position.count_winning_moves() : 0;
  if (!is_won || !game_.win.uses_move()) return add_move(count, {}, nullptr);
  bool has_move = false;
  position.for_each_winning_move([&](const WinningMove& move) {
    add_move(count, position.pieces(), &move);
    has_move = true;
    return false;
  });
  if (has_move) return;
  if (game_.misere)
    throw Failure(Severity::kBadData, "the first player cannot move, and so wins with no move to print");
  throw rules_failure("the formula gives a win, but none of the moves leads to a loss");
}

void PositionPrinter::add_move(solvers::Count count, Pieces pieces, const WinningMove* move) {
  column(Slot::kCount).numbers.push_back(static_cast<Integer>(count));
  if (!game_.prints_moves()) return;
  // Without a move, the columns still need a row. That row is never printed.
  static constexpr solvers::Piece kZeros{};
  const std::size_t width = game_.piece_width();
  const Pieces blank{std::span(kZeros).first(width), width};
  const WinningMove made = move != nullptr ? *move : WinningMove{0, blank};
  if (move == nullptr) pieces = blank;
  const Pieces before = pieces.slice(made.heap, 1);

  column(Slot::kHeap).numbers.push_back(made.heap + 1);
  add_pieces({before}, false, width, column(Slot::kBefore));
  if (game_.prints(Slot::kTake))
    column(Slot::kTake).numbers.push_back(Integer{before.numbers[0]} - made.after.numbers[0]);
  if (game_.prints(Slot::kAfter)) add_pieces({made.after}, game_.splits(), width, column(Slot::kAfter));
  if (game_.prints(Slot::kPosition)) {
    add_pieces(
        {pieces.slice(0, made.heap), made.after, pieces.slice(made.heap + 1, pieces.size() - made.heap - 1)},
        true, width, column(Slot::kPosition));
  }
}

void PositionPrinter::print_each_move(const Batch& one, const SolvedPosition& position) {
  const PositionResult result = position_results_[0];
  add_first_move(result, position);
  const auto count = static_cast<solvers::Count>(column(Slot::kCount).numbers[0]);
  const std::uint64_t case_number = answers_.next_case();
  check_move_count(count);
  print_answers(one);
  if (result.winner != Winner::kFirst) return;

  std::size_t rows = 0;
  const auto print_lines = [&] {
    evaluate_placeholders(*game_.each_move, one, rows);
    for (std::size_t row = 0; row < rows; ++row) {
      answers_.append("\n");
      print_line(*game_.each_move, row);
    }
  };
  const std::size_t most_rows = game_.prints(Slot::kPosition) ? 1 : 512;
  position.for_each_winning_move([&](const WinningMove& move) {
    if (rows == 0) clear_columns();
    add_result(result, case_number);
    add_move(count, position.pieces(), &move);
    if (++rows < most_rows) return true;
    print_lines();
    rows = 0;
    return true;
  });
  if (rows > 0) print_lines();
  if (!game_.has_many_positions) end_case(1);
}

void PositionPrinter::evaluate_placeholders(const AnswerTemplate& lines, const Batch& positions,
                                            std::size_t rows) {
  if (lines.segments().size() == 1) return;
  std::vector inputs(positions.inputs.begin(), positions.inputs.end());
  for (Batch::Input& input : inputs) {
    if (!input.is_shared) input.first += positions.first_row;
    input.is_shared |= positions.rows == 1;
  }
  for (std::size_t slot = 0; slot < columns_.size(); ++slot)
    inputs[game_.slot_of(static_cast<Slot>(slot))] = {&columns_[slot]};
  std::vector<Values>& values = placeholders_[index_of(game_, lines)];
  values.resize(lines.segments().size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (const auto& value = lines.segments()[index].value)
      evaluate("the placeholder", *value, {.inputs = inputs, .rows = rows}, values[index]);
  }
}

void PositionPrinter::print_answers(const Batch& positions) {
  const AnswerTemplate& draw = game_.draw ? *game_.draw : game_.lose;
  const std::array by_winner{&game_.lose, &game_.win, &draw};
  if (game_.each_move || std::ranges::any_of(by_winner, [](const AnswerTemplate* lines) {
        return lines->segments().size() > 1;
      })) {
    for (std::size_t row = 0; row < positions.rows; ++row)
      add_result(position_results_[row], answers_.next_case() + (game_.has_many_positions ? 0 : row));
    for (const AnswerTemplate* lines : std::span(by_winner).first(game_.draw ? 3 : 2))
      evaluate_placeholders(*lines, positions, positions.rows);
  }
  for (std::size_t row = 0; row < positions.rows; ++row) {
    const Winner winner = position_results_[row].winner;
    if (game_.has_many_positions && positions.first_row + row > 0) answers_.append(game_.join);
    print_line(*by_winner[static_cast<std::size_t>(winner)], row);
    if (!game_.has_many_positions && (!game_.each_move || winner != Winner::kFirst)) end_case(1);
  }
}

// Leaves out the template's final newline.
void PositionPrinter::print_line(const AnswerTemplate& lines, std::size_t row) {
  const std::span segments = lines.segments();
  for (std::size_t index = 0; index + 1 < segments.size(); ++index) {
    if (!segments[index].value) {
      answers_.append(segments[index].text);
      continue;
    }
    text_.clear();
    // The value is wrapped in a list of one element. See AnswerTemplate::Segment::value.
    write_value(expression::Item{&placeholders_[index_of(game_, lines)][index], 0, row}[0],
                segments[index].value->type().parts[0], text_);
    answers_.append(text_);
  }
  answers_.append(std::string_view(segments.back().text).substr(0, segments.back().text.size() - 1));
}

}  // namespace casemill
