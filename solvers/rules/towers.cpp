// A move splits a tower into two or more of equal height. An even number of them cancels out, so a
// tower's value is its number of odd prime factors, plus 1 if it is even.
#include "solvers/factor_rule.h"

namespace casemill::solvers {
namespace {

class Towers final : public FactorRule<1> {
 public:
  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const override {
    for (const Divisor& height : divisors_of(heap)) {
      const std::uint64_t towers = heap / height.value;
      const Grundy left = towers % 2 == 1 ? value_of(height) : 0;
      if (towers > 1 && left == target && !visit({height.value, towers})) return;
    }
  }
};

}  // namespace

RuleKind towers_rule() {
  return {.name = "towers", .make = make_rule<Towers>, .piece = "tower", .smallest_heap = 1, .costly = true};
}

}  // namespace casemill::solvers
