#pragma once

// Why a position has no answer, in words. The failures have no place until they are given one.

#include <string>

#include "pipeline/problem/game_spec.h"
#include "pipeline/result/failure.h"
#include "solvers/move_source.h"

namespace casemill {

// The Failure::kind of a fault in the problem file, which drawing another input would only hide.
inline constexpr std::string_view kRulesFailure = "the game's rules are at fault";

inline constexpr const char* kSquaresOverflow = "the squares' numbers run past 18446744073709551615";
// Returns the error message for a "min" and "max" that allow no move, or "" if they are valid.
[[nodiscard]] std::string range_error(std::uint64_t min, std::uint64_t max);

[[nodiscard]] Failure rules_failure(std::string message);
[[nodiscard]] Failure failure_for(const RuleGame& game, const solvers::HeapError& error);
[[nodiscard]] Failure failure_for(const PieceSum& game, const solvers::PieceError& error);
// Throws Failure unless that many can be printed.
void check_move_count(solvers::Count winning_moves);

void locate_in_case(Failure& failure, std::uint64_t case_number, std::size_t offset);

// Expression::evaluate, but it throws Failure. `role` says what the expression is for, as in "heaps".
void evaluate(std::string_view role, const Expression& expression, const expression::Batch& batch,
              expression::Values& result);

}  // namespace casemill
