#pragma once

#include <optional>
#include <vector>

#include "pipeline/validate/limit_checker.h"

namespace casemill {

// The fast twin of LimitChecker: it takes many values of a field at once, and only says whether all are
// within their limits. Reusable, so that its buffers are. One thread at a time.
class ColumnChecker {
 public:
  // Few enough that a column's numbers stay in the first-level cache.
  static constexpr std::size_t kLongestRun = 2048;

  // Empty unless every value is surely within its limits. For rounds or cases, pass each column in
  // turn with `round_start`, their first field, since a bound may name those before it.
  //
  // Requires: no token has an unfit form, and there are at most kLongestRun.
  [[nodiscard]] std::optional<FieldStats> check(Walker& walker, FieldId id, const TokenGrid& grid,
                                                FieldId round_start = SIZE_MAX);

 private:
  enum class Side { kLow, kHigh };
  enum class Margin { kMayBeExceeded, kReached, kClear };

  [[nodiscard]] FieldStats stats_of(const io::Tokens& tokens, FieldId id, const Field& field,
                                    const TokenGrid& grid, bool keeps_numbers);
  // How near the values come to a bound that differs from round to round.
  [[nodiscard]] Margin margin_to(Walker& walker, FieldId id, const TokenGrid& grid, const Expression& bound,
                                 Side side, FieldId round_start);

  std::vector<expression::Values> columns_;  // By field.
  std::vector<expression::Batch::Input> inputs_;
  expression::Values bounds_;
};

}  // namespace casemill
