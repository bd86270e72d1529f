#pragma once

// The operations whose operands are all evaluated first. Each takes and gives a value for each of `rows`
// rows, means what it does in Python, and throws EvaluationError. T is std::int64_t or Integer.

#include "pipeline/expression/column.h"
#include "pipeline/expression/node.h"

namespace casemill::expression {

// From Op::kAdd to Op::kNimProduct.
template <class T>
[[nodiscard]] Lanes<T> combine(Op op, const Lanes<T>& left, const Lanes<T>& right, std::size_t rows,
                               Budget& budget);

// `first`, combined in turn with `count` numbers from row `from` on. For kAdd, kXor, kMin, kMax and kGcd.
template <class T>
[[nodiscard]] T fold(Op op, T first, const Lanes<T>& numbers, std::size_t from, std::size_t count,
                     Budget& budget);

// From Op::kAbs to Op::kZeckendorf.
template <class T>
[[nodiscard]] Column<T> apply_to_numbers(Op op, std::span<const Column<T>> operands, std::size_t rows,
                                         Budget& budget);

// From Op::kTuple to Op::kTextHas.
template <class T>
[[nodiscard]] Column<T> apply_to_lists(const Node& node, std::span<const Column<T>> operands,
                                       std::size_t rows, Budget& budget);

}  // namespace casemill::expression
