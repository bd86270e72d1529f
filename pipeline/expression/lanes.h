#pragma once

// The evaluator processes many rows at once, which amortizes the cost of dispatching an operation. It tries T
// = int64_t first, and restarts with T = Integer if anything overflows.

#include <memory>
#include <span>
#include <vector>

#include "pipeline/expression/errors.h"
#include "pipeline/result/integer.h"

namespace casemill::expression {

// An immutable array with one number per row. Copies share their storage.
template <class T>
class Lanes {
 public:
  Lanes() = default;

  // Every row has the same number. Allocates nothing.
  [[nodiscard]] static Lanes uniform(T number) { return {nullptr, number}; }
  // Row i holds i, for any i. Used only for the elements of lists, so that a range takes no memory.
  [[nodiscard]] static Lanes counting() { return {nullptr, 0, true}; }
  // The numbers must outlive the lanes.
  [[nodiscard]] static Lanes borrow(std::span<const T> numbers) {
    return numbers.size() == 1 ? uniform(numbers[0]) : Lanes({Shared(), numbers.data()});
  }
  [[nodiscard]] static Lanes adopt(std::vector<T> numbers) {
    if (numbers.size() == 1) return uniform(numbers[0]);
    const auto owner = std::make_shared<std::vector<T>>(std::move(numbers));
    return Lanes({owner, owner->data()});
  }
  // Calls `write` with a buffer of `rows` numbers to fill.
  template <class Write>
  [[nodiscard]] static Lanes filled(std::size_t rows, Write write) {
    Lanes lanes;
    T* room = &lanes.one_;
    if (rows != 1) {
      auto numbers = std::make_shared_for_overwrite<T[]>(rows);
      room = numbers.get();
      lanes.many_ = std::move(numbers);
    }
    write(room);
    return lanes;
  }
  template <class Function>
  [[nodiscard]] static Lanes generate(std::size_t rows, Function of_row) {
    return filled(rows, [&](T* room) {
      for (std::size_t row = 0; row < rows; ++row) room[row] = of_row(row);
    });
  }

  [[nodiscard]] bool is_uniform() const { return many_ == nullptr && !is_counting_; }
  [[nodiscard]] bool is_counting() const { return is_counting_; }
  // Null if uniform or counting.
  [[nodiscard]] const T* data() const { return many_.get(); }
  [[nodiscard]] T operator[](T row) const {
    return many_ != nullptr ? many_.get()[static_cast<std::size_t>(row)] : is_counting_ ? row : one_;
  }

 private:
  using Shared = std::shared_ptr<const T[]>;

  explicit Lanes(Shared many) : many_(std::move(many)) {}
  Lanes(std::nullptr_t, T one, bool is_counting = false) : one_(one), is_counting_(is_counting) {}

  Shared many_;
  T one_ = 0;
  bool is_counting_ = false;
};

// Each throws EvaluationError if the result does not fit T.
template <class T>
[[nodiscard]] T narrowed(Integer number) {
  if (number != static_cast<T>(number)) throw EvaluationError::overflow();
  return static_cast<T>(number);
}
template <class T>
[[nodiscard]] T checked_sum(T a, T b) {
  if (__builtin_add_overflow(a, b, &a)) throw EvaluationError::overflow();
  return a;
}
template <class T>
[[nodiscard]] T checked_difference(T a, T b) {
  if (__builtin_sub_overflow(a, b, &a)) throw EvaluationError::overflow();
  return a;
}
template <class T>
[[nodiscard]] T checked_product(T a, T b) {
  if (__builtin_mul_overflow(a, b, &a)) throw EvaluationError::overflow();
  return a;
}

}  // namespace casemill::expression
