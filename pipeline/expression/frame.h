#pragma once

#include <utility>

#include "pipeline/expression/column.h"
#include "pipeline/expression/node.h"

namespace casemill::expression {

// A set of rows, and each name's value in those rows. A branch, filter or loop creates a child frame, whose
// rows each come from a row of the parent. For "x + t for t in range(x)" with x = 2, 3, the child frame has
//
//   origins   0 0 1 1 1
//   t         0 1 0 1 2
//   x         2 2 3 3 3    fetched from the parent when it is first named
template <class T>
class Frame {
 public:
  explicit Frame(std::size_t rows) : rows_(rows) {}
  // Requires: `origins` is non-decreasing, and the parent outlives the frame.
  Frame(Frame& parent, Lanes<T> origins, std::size_t rows)
      : parent_(&parent), origins_(std::move(origins)), rows_(rows) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }

  void bind(Slot slot, Column<T> column) { columns_.emplace_back(slot, std::move(column)); }

  // Requires: this frame or an ancestor binds the slot.
  [[nodiscard]] Column<T> lookup(Slot slot) {
    for (const auto& [bound, column] : columns_) {
      if (bound == slot) return column;
    }
    return columns_.emplace_back(slot, parent_->lookup(slot).gather(origins_, rows_)).second;
  }

  // Returns the row of `ancestor` that `row` comes from. `ancestor` may be this frame.
  [[nodiscard]] T origin_in(const Frame& ancestor, T row) const {
    return this == &ancestor ? row : parent_->origin_in(ancestor, origins_[row]);
  }

  // Returns origin_in for every row.
  [[nodiscard]] Lanes<T> origins_in(const Frame& ancestor) const {
    if (parent_ == &ancestor) return origins_;
    const T first = origin_in(ancestor, 0);
    if (first == origin_in(ancestor, static_cast<T>(rows_) - 1)) return Lanes<T>::uniform(first);
    return Lanes<T>::generate(rows_,
                              [&](std::size_t row) { return origin_in(ancestor, static_cast<T>(row)); });
  }

 private:
  Frame* parent_ = nullptr;
  Lanes<T> origins_;
  std::size_t rows_;
  std::vector<std::pair<Slot, Column<T>>> columns_;
};

}  // namespace casemill::expression
