// A move takes at most half of a heap. An even heap 2k has value k, and 2k + 1 has the value of k.
#include <bit>

#include "solvers/rule.h"

namespace casemill::solvers {
namespace {

class Half final : public RuleWithInlineSum<Half> {
 public:
  [[nodiscard]] Grundy value(Heap heap) const override {
    return heap == UINT64_MAX ? 0 : heap >> std::countr_one(heap) >> 1;
  }

  // Each heap of a given value is more than twice the previous one, so a move can reach at most one of them.
  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const override {
    Count after = Count{target} * 2;
    while (after < heap - heap / 2) after = 2 * after + 1;
    if (after < heap) visit({static_cast<Heap>(after)});
  }

  [[nodiscard]] std::optional<Heap> heap_with_value(Grundy value) const override {
    if (value > UINT64_MAX / 2) return {};
    return 2 * value;
  }
};

}  // namespace

RuleKind half_rule() { return {.name = "half", .make = make_rule<Half>, .lists_moves = true}; }

}  // namespace casemill::solvers
