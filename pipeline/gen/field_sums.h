#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "pipeline/problem/layout.h"

namespace casemill {

// Tracks the `total` and `nonzero` limits over the values of a case or a file. A word counts as its length.
class FieldSums {
 public:
  // The layout must outlive this object.
  explicit FieldSums(const Layout& layout) : layout_(&layout), fields_(layout.fields.size()) {}

  void clear() { std::ranges::fill(fields_, Sum{}); }

  // Takes constant time if the field has no total and already has a nonzero value.
  template <class T>
  void add(FieldId field, std::span<const T> values) {
    Sum& sum = fields_[field];
    sum.has_nonzero = sum.has_nonzero || std::ranges::any_of(values, [](T value) { return value != 0; });
    if (!layout_->fields[field].total) return;
    for (const T value : values) sum.total += value;
  }

  void add(const FieldSums& other) {
    for (FieldId field = 0; field < fields_.size(); ++field)
      fields_[field].total += other.fields_[field].total;
  }

  [[nodiscard]] bool has_only_zero_numbers() const {
    return find([](const Field& field, const Sum& sum) { return !field.is_text() && sum.has_nonzero; }) ==
           nullptr;
  }

  // These return the first field that violates its limit, or null.
  [[nodiscard]] const Field* missing_nonzero() const {
    return find([](const Field& field, const Sum& sum) { return field.needs_nonzero && !sum.has_nonzero; });
  }
  [[nodiscard]] const Field* over_total() const {
    return find([](const Field& field, const Sum& sum) { return field.total && sum.total > *field.total; });
  }

 private:
  struct Sum {
    Integer total = 0;
    bool has_nonzero = false;
  };

  [[nodiscard]] const Field* find(bool (*holds)(const Field&, const Sum&)) const {
    for (FieldId field = 0; field < fields_.size(); ++field) {
      if (holds(layout_->fields[field], fields_[field])) return &layout_->fields[field];
    }
    return nullptr;
  }

  const Layout* layout_;
  std::vector<Sum> fields_;
};

}  // namespace casemill
