#include "pipeline/games/formula_check.h"

#include <fmt/format.h>

#include "pipeline/games/custom_rule.h"
#include "pipeline/games/failures.h"
#include "pipeline/games/value_format.h"

namespace casemill {
namespace {

using solvers::Grundy;
using solvers::PieceError;
using solvers::Pieces;

struct CheckBudget {
  std::array<std::uint64_t, solvers::kWidestPiece> side;  // Indexed by a piece's width minus 1.
  solvers::Work work;
};
constexpr CheckBudget kAtLoad{{1024, 40, 12, 6}, 20'000'000};
constexpr CheckBudget kForEachRule{{48, 7, 4, 3}, 400'000};

class FormulaCheck {
 public:
  FormulaCheck(const GameSpec& game, const expression::Batch& parameters, const CheckBudget& budget)
      : game_(std::get<MovesGame>(game.kind)), budget_(budget), rule_(game, parameters, budget.work) {}

  // Returns how many pieces were compared. Throws Failure.
  std::size_t run() {
    const std::size_t width = game_.piece.size();
    const std::uint64_t largest = budget_.side[width - 1];
    std::size_t compared = 0;
    for (std::uint64_t side = std::min<std::uint64_t>(largest, width == 1 ? 12 : 3);;
         side = std::min(largest, 2 * side)) {
      const std::vector numbers = pieces_below(side, width);
      compared = std::max(compared, compare_all({numbers, width}));
      if (side == largest || !may_spend(budget_.work / 4)) return compared;
    }
  }

 private:
  [[nodiscard]] bool may_spend(solvers::Work most) const {
    return rule_.work_done() < most && !is_too_costly_;
  }

  std::size_t compare_all(Pieces pieces) {
    if (compare(pieces)) return pieces.size();
    std::size_t compared = 0;
    for (std::size_t index = 0; index < pieces.size() && may_spend(3 * budget_.work); ++index)
      compared += compare(pieces.slice(index, 1)) ? 1 : 0;
    return compared;
  }

  // Returns false if the formula or the moves are undefined for some piece. That is not an error, because no
  // position may ever reach the piece.
  bool compare(Pieces pieces) try {
    std::vector<Grundy> by_formula(pieces.size());
    std::vector<Grundy> by_moves(pieces.size());
    rule_.find_by_formula(pieces, by_formula);
    rule_.find_by_moves(pieces, by_moves);
    const auto [found, expected] = std::ranges::mismatch(by_formula, by_moves);
    if (found == by_formula.end()) return true;
    throw rules_failure(describe_difference(game_, pieces[found - by_formula.begin()], *found, *expected));
  } catch (const PieceError& error) {
    const bool is_alone = pieces.size() == 1;
    if (is_alone && error.cause == PieceError::Cause::kCycle) throw failure_for(game_, error);
    is_too_costly_ = is_alone && error.cause == PieceError::Cause::kTooLarge && !error.reason.empty();
    return false;
  }

  const MovesGame& game_;
  const CheckBudget& budget_;
  const CustomRule rule_;
  bool is_too_costly_ = false;  // The formula hit its work limit, so each further piece would take seconds.
};

}  // namespace

void check_formula_briefly(const GameSpec& game, const expression::Batch& parameters) try {
  FormulaCheck(game, parameters, kForEachRule).run();
} catch (Failure& failure) {
  failure.message =
      fmt::format("with {}, {}", describe_values(game, game.parameters, parameters), failure.message);
  throw;
}

void check_formula(const GameSpec& game) try {
  if (has_formula_to_check(game) && game.parameters.empty() && FormulaCheck(game, {}, kAtLoad).run() == 0)
    throw rules_failure(
        "the formula cannot be checked, since no small piece has a value by both it and the moves");
} catch (const Failure& failure) {
  throw ProblemError(std::get<MovesGame>(game.kind).grundy_place, failure.message);
}

std::string describe_difference(const MovesGame& game, const solvers::Piece& piece, Grundy by_formula,
                                Grundy by_moves) {
  return fmt::format("the formula gives {} for the piece {}, but the moves give {}", by_formula,
                     text_of(piece, game.piece.size()), by_moves);
}

std::vector<std::uint64_t> pieces_below(std::uint64_t side, std::size_t width) {
  std::vector<std::uint64_t> numbers;
  solvers::Piece piece{};
  for (std::size_t axis = width; axis > 0;) {
    numbers.insert(numbers.end(), piece.begin(), piece.begin() + width);
    for (axis = width; axis > 0 && ++piece[axis - 1] == side; --axis) piece[axis - 1] = 0;
  }
  return numbers;
}

}  // namespace casemill
