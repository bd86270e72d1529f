#pragma once

#include <vector>

#include "pipeline/gen/random.h"
#include "pipeline/gen/rejected_case.h"
#include "pipeline/problem/layout.h"

namespace casemill {

// How far ranges are narrowed toward 0 so that conditions come to hold by chance. Short lists and small
// values meet most conditions more easily, and are cheaper to try. Only the fields at fault are narrowed,
// with the lengths of their lists.
class RangeNarrowing {
 public:
  // The layout must outlive it.
  explicit RangeNarrowing(const Layout& layout)
      : layout_(layout), levels_(2 * layout.fields.size()), halvings_(levels_), is_length_(levels_.size()) {}

  void tighten(const RejectedCase& cause);
  // After a success at the first try.
  void loosen();
  void reset();

  // Chooses the halvings for the next attempt. It draws nothing unless something is narrowed.
  void choose(Random& random);
  [[nodiscard]] int halvings_of(FieldId field) const { return halvings_[field]; }
  [[nodiscard]] int halvings_of(const Step& until) const {
    return halvings_[layout_.fields.size() + until.field];
  }

 private:
  const Layout& layout_;
  // By field, and then by the first field of each repeat that ends at zeros.
  std::vector<int> levels_;
  std::vector<int> halvings_;
  std::vector<bool> is_length_;
};

}  // namespace casemill
