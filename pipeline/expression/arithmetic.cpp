#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "pipeline/expression/operations.h"
#include "solvers/number_theory.h"
#include "solvers/vectorised.h"

namespace casemill::expression {
namespace {

// Extra budget steps per row, in addition to the one step that every operation costs.
constexpr int kDivisionCost = 3;
constexpr int kLoopingCost = 50;

template <class T>
constexpr int kTopBit = std::numeric_limits<T>::digits;

template <class T>
using Unsigned = std::make_unsigned_t<T>;

// `function(a, b, overflow)` reports an overflow in the sign bit of `overflow`. That needs no branch, so the
// loops can be vectorised.
template <class T, class Function>
CASEMILL_WIDELY_VECTORISED T combine_rows(const Lanes<T>& left, const Lanes<T>& right, std::size_t rows,
                                          T* __restrict out, Function function) {
  T overflow = 0;
  const T* const lefts = left.data();
  const T* const rights = right.data();
  const T one_left = left[0];
  const T one_right = right[0];
  if (lefts != nullptr && rights != nullptr) {
    for (std::size_t row = 0; row < rows; ++row) out[row] = function(lefts[row], rights[row], overflow);
  } else if (lefts != nullptr) {
    for (std::size_t row = 0; row < rows; ++row) out[row] = function(lefts[row], one_right, overflow);
  } else if (rights != nullptr) {
    for (std::size_t row = 0; row < rows; ++row) out[row] = function(one_left, rights[row], overflow);
  } else {
    *out = function(one_left, one_right, overflow);
  }
  return overflow;
}

template <class T>
T add(T a, T b, T& overflow) {
  const auto sum = static_cast<T>(static_cast<Unsigned<T>>(a) + static_cast<Unsigned<T>>(b));
  overflow |= (a ^ sum) & (b ^ sum);
  return sum;
}

template <class T>
T subtract(T a, T b, T& overflow) {
  const auto difference = static_cast<T>(static_cast<Unsigned<T>>(a) - static_cast<Unsigned<T>>(b));
  overflow |= (a ^ b) & (a ^ difference);
  return difference;
}

// Python rounds the quotient down, so the remainder has the sign of the divisor.
template <class T>
T divide(T a, T b) {
  if (b == 0) throw EvaluationError("divides by 0");
  if (b == -1) return checked_difference<T>(0, a);
  return a / b - (a % b != 0 && (a ^ b) < 0 ? 1 : 0);
}

template <class T>
T remainder(T a, T b) {
  if (b == 0) throw EvaluationError("divides by 0");
  const T rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

template <class T>
T power(T base, T exponent) {
  if (exponent < 0) throw EvaluationError(fmt::format("has the negative exponent {}", exponent));
  for (T result = 1;; base = checked_product(base, base)) {
    if ((exponent & 1) != 0) result = checked_product(result, base);
    exponent >>= 1;
    if (exponent == 0) return result;
  }
}

template <class T>
T shift(T number, T places, bool goes_left) {
  if (places < 0) throw EvaluationError(fmt::format("shifts by {}", places));
  const int bits = static_cast<int>(std::min<T>(places, kTopBit<T>));
  if (!goes_left) return number >> bits;
  const auto shifted = static_cast<T>(static_cast<Unsigned<T>>(number) << bits);
  if (shifted >> bits != number || (places > bits && number != 0)) throw EvaluationError::overflow();
  return shifted;
}

template <class T>
T gcd(T a, T b) {
  return std::gcd(a < 0 ? checked_difference<T>(0, a) : a, b < 0 ? checked_difference<T>(0, b) : b);
}

template <class T>
T nim_product(T a, T b) {
  if (std::min(a, b) < 0 || Integer{std::max(a, b)} > UINT64_MAX)
    throw EvaluationError("takes the nim_product of a number outside 0 to 2**64-1");
  return narrowed<T>(solvers::nim_product(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)));
}

template <class T>
class Combination {
 public:
  Combination(const Lanes<T>& left, const Lanes<T>& right, std::size_t rows, Budget& budget)
      : left_(left),
        right_(right),
        rows_(left.is_uniform() && right.is_uniform() ? 1 : rows),
        budget_(budget) {}

  Lanes<T> by(Op op) {
    switch (op) {
      case Op::kAdd: return checked([](T a, T b, T& overflow) { return add(a, b, overflow); });
      case Op::kSubtract: return checked([](T a, T b, T& overflow) { return subtract(a, b, overflow); });
      case Op::kMultiply:
        return checked([](T a, T b, T& overflow) {
          overflow |= __builtin_mul_overflow(a, b, &a) ? -1 : 0;
          return a;
        });
      case Op::kAnd: return unchecked([](T a, T b) { return a & b; });
      case Op::kOr: return unchecked([](T a, T b) { return a | b; });
      case Op::kXor: return unchecked([](T a, T b) { return a ^ b; });
      case Op::kLess: return unchecked([](T a, T b) { return a < b; });
      case Op::kAtMost: return unchecked([](T a, T b) { return a <= b; });
      case Op::kEqual: return unchecked([](T a, T b) { return a == b; });
      case Op::kUnequal: return unchecked([](T a, T b) { return a != b; });
      case Op::kMin: return unchecked([](T a, T b) { return std::min(a, b); });
      case Op::kMax: return unchecked([](T a, T b) { return std::max(a, b); });
      case Op::kDivide:
      case Op::kRemainder: return division(op);
      case Op::kShiftLeft: return row_by_row(1, [](T a, T b) { return shift(a, b, true); });
      case Op::kShiftRight: return row_by_row(1, [](T a, T b) { return shift(a, b, false); });
      case Op::kPower: return row_by_row(kDivisionCost, power<T>);
      case Op::kGcd: return row_by_row(kLoopingCost, gcd<T>);
      default: return row_by_row(kLoopingCost, nim_product<T>);
    }
  }

 private:
  // Vectorised. `function` flags an overflow as combine_rows describes.
  template <class Function>
  [[nodiscard]] Lanes<T> checked(Function function) const {
    return Lanes<T>::filled(rows_, [&](T* room) {
      if (combine_rows(left_, right_, rows_, room, function) < 0) throw EvaluationError::overflow();
    });
  }

  // Vectorised, for a function that cannot fail.
  template <class Function>
  [[nodiscard]] Lanes<T> unchecked(Function function) const {
    return checked([function](T a, T b, T& /*overflow*/) { return static_cast<T>(function(a, b)); });
  }

  // Row by row, for a function that may throw.
  template <class Function>
  Lanes<T> row_by_row(int cost, Function function) {
    budget_.spend(Integer{cost} * rows_);
    return Lanes<T>::generate(rows_, [&](std::size_t row) { return function(left_[row], right_[row]); });
  }

  Lanes<T> division(Op op) {
    const T divisor = right_[0];
    if (right_.is_uniform() && divisor > 0 && (divisor & (divisor - 1)) == 0) {
      if (op == Op::kRemainder) return unchecked([](T a, T b) { return a & (b - 1); });
      const int bits = std::countr_zero(static_cast<Unsigned<T>>(divisor));
      return unchecked([bits](T a, T /*b*/) { return a >> bits; });
    }
    if (op == Op::kDivide) return row_by_row(kDivisionCost, [](T a, T b) { return divide(a, b); });
    return row_by_row(kDivisionCost, [](T a, T b) { return remainder(a, b); });
  }

  const Lanes<T>& left_;
  const Lanes<T>& right_;
  const std::size_t rows_;
  Budget& budget_;
};

}  // namespace

template <class T>
Lanes<T> combine(Op op, const Lanes<T>& left, const Lanes<T>& right, std::size_t rows, Budget& budget) {
  return Combination<T>(left, right, rows, budget).by(op);
}

template <class T>
T fold(Op op, T first, const Lanes<T>& numbers, std::size_t from, std::size_t count, Budget& budget) {
  const auto by = [&](auto function) {
    for (std::size_t row = from; row < from + count; ++row) first = function(first, numbers[row]);
    return first;
  };
  switch (op) {
    case Op::kAdd: return by([](T a, T b) { return checked_sum(a, b); });
    case Op::kXor: return by([](T a, T b) { return a ^ b; });
    case Op::kMin: return by([](T a, T b) { return std::min(a, b); });
    case Op::kMax: return by([](T a, T b) { return std::max(a, b); });
    default: budget.spend(Integer{kLoopingCost} * count); return by(gcd<T>);
  }
}

template Lanes<std::int64_t> combine(Op, const Lanes<std::int64_t>&, const Lanes<std::int64_t>&, std::size_t,
                                     Budget&);
template Lanes<Integer> combine(Op, const Lanes<Integer>&, const Lanes<Integer>&, std::size_t, Budget&);
template std::int64_t fold(Op, std::int64_t, const Lanes<std::int64_t>&, std::size_t, std::size_t, Budget&);
template Integer fold(Op, Integer, const Lanes<Integer>&, std::size_t, std::size_t, Budget&);

}  // namespace casemill::expression
