#pragma once

// Formats pieces and the values of expressions.

#include <span>
#include <string>

#include "pipeline/problem/game_spec.h"
#include "solvers/move_source.h"

namespace casemill {

// Returns "7" or "(3, 4)".
[[nodiscard]] std::string text_of(const solvers::Piece& piece, std::size_t width);
// Returns "3 -> 5 -> 3". A long cycle is shortened.
[[nodiscard]] std::string describe_cycle(std::span<const solvers::Piece> cycle, std::size_t width);

// Appends a value in the format of a placeholder: a string without quotes, a list with spaces between its
// elements, and a list of lists with one inner list on each line.
void write_value(const expression::Item& value, const expression::Type& type, std::string& text);

// Returns "k = 3, s = [1, 4]" for a batch of one row. Long values are shortened.
[[nodiscard]] std::string describe_values(const GameSpec& game, std::span<const FieldId> slots,
                                          const expression::Batch& position);

}  // namespace casemill
