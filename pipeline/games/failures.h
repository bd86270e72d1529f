#pragma once

// Builds the failures for positions that cannot be solved. The caller adds their location.

#include <string>

#include "pipeline/problem/game_spec.h"
#include "pipeline/result/failure.h"
#include "solvers/move_source.h"

namespace casemill {

// The Failure::kind of an error in the game's rules. Generating another input would only hide such an error.
inline constexpr std::string_view kRulesFailure = "the game's rules are at fault";

inline constexpr const char* kSquaresOverflow = "the squares' numbers run past 18446744073709551615";
// Returns the error message for a "min" and "max" that allow no move, or "" if they are valid.
[[nodiscard]] std::string range_error(std::uint64_t min, std::uint64_t max);

[[nodiscard]] Failure rules_failure(std::string message);
[[nodiscard]] Failure failure_for(const RuleGame& game, const solvers::HeapError& error);
[[nodiscard]] Failure failure_for(const PieceSum& game, const solvers::PieceError& error);
// Throws Failure if there are too many winning moves to print.
void check_move_count(solvers::Count winning_moves);

void locate_in_case(Failure& failure, std::uint64_t case_number, std::size_t offset);

// Calls Expression::evaluate and converts its errors to Failure. `role` names the expression, as in "heaps".
void evaluate(std::string_view role, const Expression& expression, const expression::Batch& batch,
              expression::Values& result);

}  // namespace casemill
