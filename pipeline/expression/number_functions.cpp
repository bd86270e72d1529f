#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "pipeline/expression/operations.h"
#include "solvers/number_theory.h"
#include "solvers/prime_factors.h"

namespace casemill::expression {
namespace {

using solvers::Wide;

Wide magnitude(Integer number) { return number < 0 ? -static_cast<Wide>(number) : static_cast<Wide>(number); }

Wide at_least(Integer least, Integer number, std::string_view function) {
  if (number < least) throw EvaluationError(fmt::format("calls {}({})", function, number));
  return static_cast<Wide>(number);
}

std::uint64_t factorable(Integer number, std::string_view function) {
  if (at_least(1, number, function) > UINT64_MAX)
    throw EvaluationError(fmt::format("calls {} past 2**64-1", function), EvaluationError::Cause::kTooCostly);
  return static_cast<std::uint64_t>(number);
}

Integer as_signed(Wide number) {
  if (static_cast<Integer>(number) < 0) throw EvaluationError::overflow();
  return static_cast<Integer>(number);
}

// The cost in steps of the budget. Factoring n takes about n^(1/4) steps.
Integer cost_of(Op op, Integer number) {
  const auto bits = static_cast<int>(std::bit_width(magnitude(number)));
  if (op == Op::kDivisors || op == Op::kPrimeFactors) return 200 + (Integer{1} << std::min(bits, 64) / 4);
  return op == Op::kIsPrime ? 8 * bits : op >= Op::kFloorPhi ? 2 * bits : op == Op::kIsqrt ? 10 : 1;
}

Integer number_from(Op op, Integer number) {
  switch (op) {
    case Op::kAbs: return as_signed(magnitude(number));
    case Op::kIsqrt: return solvers::square_root(at_least(0, number, "isqrt"));
    case Op::kPopcount: return std::popcount(magnitude(number));
    case Op::kBitLength: return std::bit_width(magnitude(number));
    case Op::kCtz:
      if (number == 0) throw EvaluationError("calls ctz(0)");
      return std::countr_zero(magnitude(number));
    case Op::kIsPrime: return number > 1 && solvers::is_prime(factorable(number, "is_prime")) ? 1 : 0;
    default: break;
  }
  // This is kFloorPhi. A multiple of phi is never an integer, so a negative one rounds away from 0.
  const Integer rounded = as_signed(solvers::floor_times_phi(magnitude(number)));
  return number < 0 ? -rounded - 1 : rounded;
}

template <class T>
void append_list(Op op, Integer number, Integer base, std::vector<T>& elements) {
  const auto add = [&](auto element) { elements.push_back(static_cast<T>(element)); };
  if (op == Op::kDigits) {
    if (base < 2) throw EvaluationError(fmt::format("asks for digits in base {}", base));
    const auto before = std::ssize(elements);
    Wide rest = at_least(0, number, "digits");
    do {
      add(rest % base);
      rest /= base;
    } while (rest > 0);
    std::reverse(elements.begin() + before, elements.end());
  } else if (op == Op::kDivisors) {
    const auto divisors = solvers::divisors_of(factorable(number, "divisors"));
    for (const solvers::Divisor& divisor : std::views::reverse(divisors)) add(divisor.value);
  } else if (op == Op::kPrimeFactors) {
    std::ranges::for_each(solvers::prime_factors_of(factorable(number, "prime_factors")), add);
  } else {
    std::ranges::for_each(solvers::zeckendorf_terms(at_least(0, number, "zeckendorf")), add);
  }
}

}  // namespace

template <class T>
Column<T> apply_to_numbers(Op op, std::span<const Column<T>> operands, std::size_t rows, Budget& budget) {
  const Lanes<T>& numbers = operands[0].numbers;
  if (op < Op::kDigits) {
    return Column<T>::of(Lanes<T>::generate(rows, [&](std::size_t row) {
      budget.spend(cost_of(op, numbers[row]));
      return narrowed<T>(number_from(op, numbers[row]));
    }));
  }
  std::vector<T> elements;
  std::vector<T> sizes(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t before = elements.size();
    append_list(op, numbers[row], operands.back().numbers[row], elements);
    sizes[row] = static_cast<T>(elements.size() - before);
    budget.spend(cost_of(op, numbers[row]) + 10 * sizes[row]);
    budget.expect_room(elements.size());
  }
  return Column<T>::packed_lists(Column<T>::of(Lanes<T>::adopt(std::move(elements))), std::move(sizes));
}

template Column<std::int64_t> apply_to_numbers(Op, std::span<const Column<std::int64_t>>, std::size_t,
                                               Budget&);
template Column<Integer> apply_to_numbers(Op, std::span<const Column<Integer>>, std::size_t, Budget&);

}  // namespace casemill::expression
