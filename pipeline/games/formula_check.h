#pragma once

// Comparing `grundy` with `moves`. That checks a formula on some pieces, and proves nothing of the others.

#include "pipeline/problem/problem.h"
#include "solvers/move_source.h"

namespace casemill {

// Whether the problem file gives both a formula and moves.
[[nodiscard]] inline bool has_formula_to_check(const GameSpec& spec) {
  const auto* const game = spec.as<MovesGame>();
  return game != nullptr && game->grundy && !game->moves.empty() && !spec.misere;
}

// On a few small pieces, since a file may have new parameters in every case. `parameters` has one row.
// Throws Failure, for the first difference or a cycle.
void check_formula_briefly(const GameSpec& game, const expression::Batch& parameters);

// On some thousand small pieces, if the rules name no field. Throws ProblemError.
void check_formula(const GameSpec& game);

[[nodiscard]] std::string describe_difference(const MovesGame& game, const solvers::Piece& piece,
                                              solvers::Grundy by_formula, solvers::Grundy by_moves);

// The numbers of all pieces of that width whose numbers are below `side`, in lexicographic order.
[[nodiscard]] std::vector<std::uint64_t> pieces_below(std::uint64_t side, std::size_t width);

}  // namespace casemill
