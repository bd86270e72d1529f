#pragma once

// Compares the `grundy` formula with `moves` on small pieces. This proves nothing about larger pieces.

#include "pipeline/problem/problem.h"
#include "solvers/move_source.h"

namespace casemill {

[[nodiscard]] inline bool has_formula_to_check(const GameSpec& spec) {
  const auto* const game = spec.as<MovesGame>();
  return game != nullptr && game->grundy && !game->moves.empty() && !spec.misere;
}

// Checks only a few pieces, because every case may have new parameters. `parameters` has one row. Throws
// Failure at the first difference or cycle.
void check_formula_briefly(const GameSpec& game, const expression::Batch& parameters);

// Checks about a thousand pieces, unless the rules depend on a field. Throws ProblemError.
void check_formula(const GameSpec& game);

[[nodiscard]] std::string describe_difference(const MovesGame& game, const solvers::Piece& piece,
                                              solvers::Grundy by_formula, solvers::Grundy by_moves);

// Lists all pieces of `width` numbers, each below `side`, in lexicographic order and concatenated.
[[nodiscard]] std::vector<std::uint64_t> pieces_below(std::uint64_t side, std::size_t width);

}  // namespace casemill
