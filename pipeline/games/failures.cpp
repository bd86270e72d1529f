#include "pipeline/games/failures.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/games/value_format.h"

namespace casemill {

std::string range_error(std::uint64_t min, std::uint64_t max) {
  if (min == 0) return "a move must take something, but the least amount is 0";
  return min > max ? fmt::format("the least amount to take, {}, is above the most, {}", min, max) : "";
}

Failure rules_failure(std::string message) {
  Failure failure(Severity::kBadData, std::move(message));
  failure.kind = kRulesFailure;
  return failure;
}

Failure failure_for(const RuleGame& game, const solvers::HeapError& error) {
  using Cause = solvers::HeapError::Cause;
  switch (error.cause) {
    case Cause::kEmpty:
      return {Severity::kBadData, fmt::format("expected a {} of at least {}, found {}", game.noun,
                                              game.rule.kind->smallest_heap, error.heap)};
    case Cause::kSharedSquare:
      return {Severity::kBadData, fmt::format("two coins stand on square {}", error.heap)};
    case Cause::kSquareTooLow:
      return {Severity::kBadData, fmt::format("a coin stands on square {}, but squares count from {}",
                                              error.heap, game.first_square)};
    case Cause::kSquareOverflow: return {Severity::kBadData, kSquaresOverflow};
    case Cause::kTooLarge: break;
  }
  return {
      Severity::kJobNotDone,
      fmt::format(
          "a heap of {} is out of reach: no period of this {} game is proved within the limits on work and "
          "memory, and the largest heap that can be answered is {}",
          error.heap, game.rule.kind->name, error.largest)};
}

Failure failure_for(const PieceSum& game, const solvers::PieceError& error) {
  using Cause = solvers::PieceError::Cause;
  const std::string piece = text_of(error.pieces.at(0), game.piece.size());
  switch (error.cause) {
    case Cause::kUndefined: return rules_failure(fmt::format("at the piece {}, {}", piece, error.reason));
    case Cause::kCycle:
      return rules_failure(fmt::format("the piece {} can reach itself, so play need not end: {}", piece,
                                       describe_cycle(error.pieces, game.piece.size())));
    case Cause::kTooLarge: break;
  }
  return {Severity::kJobNotDone,
          fmt::format("the piece {} is out of reach: {}", piece,
                      !error.reason.empty()
                          ? error.reason
                          : "its table would pass the limits on work and memory; a formula under "
                            "\"grundy\" needs no table")};
}

void check_move_count(solvers::Count winning_moves) {
  constexpr solvers::Count kMaxListedMoves = 50'000'000;
  if (winning_moves <= kMaxListedMoves) return;
  throw Failure(Severity::kJobNotDone, fmt::format("there are {} winning moves, and at most {} can be listed",
                                                   winning_moves, kMaxListedMoves));
}

void locate_in_case(Failure& failure, std::uint64_t case_number, std::size_t offset) {
  failure.message = fmt::format("case {}: {}", case_number, failure.message);
  failure.case_number = case_number;
  failure.offset = offset;
}

void evaluate(std::string_view role, const Expression& expression, const expression::Batch& batch,
              expression::Values& result) try {
  expression.evaluate(batch, result);
} catch (const EvaluationError& error) {
  const std::string message = fmt::format("{} {} {}", role, io::quote(expression.text()), error.what());
  if (error.cause == EvaluationError::Cause::kOverflow) throw rules_failure(message);
  throw Failure(error.severity(), message);
}

}  // namespace casemill
