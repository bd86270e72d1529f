// A move takes any amount from one heap.
#include "solvers/folds.h"
#include "solvers/rule.h"

namespace casemill::solvers {
namespace {

class Nim final : public Rule {
 public:
  [[nodiscard]] Grundy value(Heap heap) const override { return heap; }
  [[nodiscard]] Grundy sum(std::span<const std::uint32_t> heaps) const override { return xor_of(heaps); }
  [[nodiscard]] Grundy sum(std::span<const std::uint64_t> heaps) const override { return xor_of(heaps); }
  [[nodiscard]] std::optional<Heap> heap_with_value(Grundy value) const override { return value; }

  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const override {
    if (target < heap) visit({target});
  }
};

}  // namespace

RuleKind nim_rule() {
  return {
      .name = "nim", .make = make_rule<Nim>, .is_nim = true, .lists_moves = true, .has_fixed_amounts = true};
}

}  // namespace casemill::solvers
