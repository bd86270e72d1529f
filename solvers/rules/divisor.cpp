// A move lowers a heap to a proper divisor. That is Nim on its prime factors, with multiplicity.
#include "solvers/factor_rule.h"

namespace casemill::solvers {
namespace {

class Divisors final : public FactorRule<64> {
 public:
  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const override {
    if (target >= value(heap)) return;
    for (const Divisor& divisor : divisors_of(heap)) {
      if (static_cast<Grundy>(divisor.prime_factors) == target && !visit({divisor.value})) return;
    }
  }
};

}  // namespace

RuleKind divisor_rule() {
  return {.name = "divisor",
          .make = make_rule<Divisors>,
          .smallest_heap = 1,
          .lists_moves = true,
          .costly = true};
}

}  // namespace casemill::solvers
