#pragma once

#include <vector>

#include "pipeline/cases/walker.h"
#include "pipeline/result/audit.h"
#include "pipeline/validate/findings.h"

namespace casemill {

// The range and the sum of a field's values in one chunk. A text value counts as its length.
struct FieldStats {
  Coverage coverage;
  Integer sum = 0;  // Not computed for reals.

  [[nodiscard]] bool has_nonzero() const { return coverage.lowest != 0 || coverage.highest != 0; }
  void merge(const FieldStats& other) {
    coverage.merge(other.coverage);
    sum += other.sum;
  }
};

// Checks single values against their fields' limits, and adds violations to the findings. The members take
// the arguments of CaseVisitor::on_integer, on_real and on_text.
class LimitChecker {
 public:
  LimitChecker(Walker& walker, Findings& findings)
      : walker_(walker), fields_(walker.layout().fields), findings_(findings) {}

  [[nodiscard]] FieldStats check_integer(FieldId field, Integer value, std::uint64_t index,
                                         std::size_t token);
  [[nodiscard]] FieldStats check_real(FieldId field, const Real& value, std::uint64_t index,
                                      std::size_t token);
  [[nodiscard]] FieldStats check_text(FieldId field, std::string_view text, std::size_t token);

 private:
  [[nodiscard]] Coverage check_bounds(FieldId id, Integer down, Integer up, std::uint64_t index,
                                      std::size_t token);
  [[nodiscard]] std::string subject(FieldId id, std::uint64_t index) const;

  Walker& walker_;
  const std::vector<Field>& fields_;
  Findings& findings_;
};

}  // namespace casemill
