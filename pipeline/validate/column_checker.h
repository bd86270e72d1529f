#pragma once

#include <optional>
#include <vector>

#include "pipeline/validate/limit_checker.h"

namespace casemill {

// The fast version of LimitChecker. It checks many values of a field at once, and reports only whether all of
// them are within their limits. Reuse one object to reuse its buffers. Not thread-safe.
class ColumnChecker {
 public:
  // A column of this many numbers fits in the L1 cache.
  static constexpr std::size_t kLongestRun = 2048;

  // Returns nothing if any value may violate its limits. For a batch of rounds or cases, pass the columns in
  // order and set `round_start` to the first column's field, because a bound may refer to earlier columns.
  //
  // Requires: every token's form suits the field, and there are at most kLongestRun tokens.
  [[nodiscard]] std::optional<FieldStats> check(Walker& walker, FieldId id, const TokenGrid& grid,
                                                FieldId round_start = SIZE_MAX);

 private:
  enum class Side { kLow, kHigh };
  enum class Margin { kMayBeExceeded, kReached, kClear };

  [[nodiscard]] FieldStats stats_of(const io::Tokens& tokens, FieldId id, const Field& field,
                                    const TokenGrid& grid, bool keeps_numbers);
  // Compares the values with a bound that differs from round to round.
  [[nodiscard]] Margin margin_to(Walker& walker, FieldId id, const TokenGrid& grid, const Expression& bound,
                                 Side side, FieldId round_start);

  std::vector<expression::Values> columns_;  // Indexed by field.
  std::vector<expression::Batch::Input> inputs_;
  expression::Values bounds_;
};

}  // namespace casemill
