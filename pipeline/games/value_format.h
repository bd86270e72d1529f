#pragma once

// Pieces and the values of expressions, as text.

#include <span>
#include <string>

#include "pipeline/problem/game_spec.h"
#include "solvers/move_source.h"

namespace casemill {

// "7", "(3, 4)".
[[nodiscard]] std::string text_of(const solvers::Piece& piece, std::size_t width);
// "3 -> 5 -> 3". A long one is shortened.
[[nodiscard]] std::string describe_cycle(std::span<const solvers::Piece> cycle, std::size_t width);

// Writes a value as a placeholder does: a string as it is, a list with spaces between, and a list of lists
// one to a line.
void write_value(const expression::Item& value, const expression::Type& type, std::string& text);

// "k = 3, s = [1, 4]", for one row. Long values are shortened.
[[nodiscard]] std::string describe_values(const GameSpec& game, std::span<const FieldId> slots,
                                          const expression::Batch& position);

}  // namespace casemill
