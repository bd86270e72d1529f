#pragma once

#include <span>
#include <vector>

#include "pipeline/expression/budget.h"
#include "pipeline/expression/lanes.h"

namespace casemill::expression {

// Holds one value of any type per row. The lists of all rows share one column of elements, where element i of
// a row is at start + i * step. So slices, ranges and lists used inside a loop copy nothing.
template <class T>
struct Column {
  enum class Kind { kNumbers, kLists, kTuples };

  Kind kind = Kind::kNumbers;
  Lanes<T> numbers;  // For lists, the start of each.
  Lanes<T> sizes;
  Lanes<T> steps;
  std::shared_ptr<const std::vector<Column>> parts;  // The elements of lists, or the members of tuples.

  [[nodiscard]] static Column of(Lanes<T> numbers) { return {Kind::kNumbers, std::move(numbers)}; }
  [[nodiscard]] static Column tuples(std::vector<Column> members);
  [[nodiscard]] static Column lists(Column elements, Lanes<T> starts, Lanes<T> sizes,
                                    Lanes<T> steps = Lanes<T>::uniform(1));
  // Makes lists that are stored consecutively in `elements`.
  [[nodiscard]] static Column packed_lists(Column elements, std::vector<T> sizes);
  // Makes a list for each row from the members' values in that row. Requires: the members have the same type.
  [[nodiscard]] static Column lists_across(std::span<const Column> members, std::size_t rows, Budget& budget);

  [[nodiscard]] const Column& elements() const { return parts->front(); }
  [[nodiscard]] T position(T row, T index) const { return numbers[row] + index * steps[row]; }
  [[nodiscard]] bool is_uniform() const;

  // Selects the rows whose indices are in `from`. Lists still share their elements.
  [[nodiscard]] Column gather(const Lanes<T>& from, std::size_t rows) const;
  // Concatenates the first `counts` elements of each row's list.
  [[nodiscard]] Column flatten(const Lanes<T>& counts, std::size_t rows, Budget& budget) const;
  // Compares as Python does, returning a negative number, 0 or a positive number. Requires: equal types.
  [[nodiscard]] int compare(T row, const Column& other, T other_row, Budget& budget) const;

  struct Rows;
  // Concatenates the rows of all pieces. Requires: the pieces have the same type.
  [[nodiscard]] static Column concatenate(std::vector<Rows> pieces, Budget& budget);
};

template <class T>
struct Column<T>::Rows {
  Column column;
  std::size_t count = 0;
};

// Sums the counts. Checks that the budget allows a list that long, and charges one step per element.
template <class T>
[[nodiscard]] std::size_t total_of(const Lanes<T>& counts, std::size_t rows, Budget& budget) {
  Integer total = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    budget.expect_room(counts[row]);
    total += counts[row];
  }
  budget.expect_room(total);
  budget.spend(total);
  return static_cast<std::size_t>(total);
}

}  // namespace casemill::expression
