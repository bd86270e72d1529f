// A move takes an amount from a fixed set.
#include <algorithm>
#include <bit>

#include "solvers/tabulated_rule.h"

namespace casemill::solvers {
namespace {

constexpr std::size_t kMaxSubtractionValues = std::size_t{1} << 24;

class Subtract final : public TabulatedRule {
 public:
  explicit Subtract(const RuleParameters& parameters)
      : TabulatedRule({kMaxSubtractionValues, parameters.work_limit,
                       parameters.set.empty() ? 0 : parameters.set.back()}),
        amounts_(parameters.set),
        misere_(parameters.misere) {}

  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const override {
    for (const Heap amount : amounts_) {
      if (amount > heap || (value(heap - amount) == target && !visit({heap - amount}))) return;
    }
  }

  [[nodiscard]] std::vector<Heap> traps(Heap largest) const override {
    std::vector<Heap> heaps;
    for (const Heap amount : amounts_) {
      if (amount < largest) heaps.insert(heaps.end(), {amount - 1, amount, amount + 1});
    }
    return heaps;
  }

 private:
  std::size_t extend(std::span<Value> values, std::size_t heap, std::int64_t& work) const override {
    std::vector<std::size_t> last_seen(std::min<std::size_t>(amounts_.size(), UINT16_MAX) + 2);
    auto usable = std::ranges::lower_bound(amounts_, heap);
    for (; heap < values.size() && work > 0; ++heap) {
      if (usable != amounts_.end() && *usable == heap) ++usable;
      const std::span amounts(amounts_.begin(), usable);
      std::size_t value = 0;
      if (amounts.size() < 64) {
        std::uint64_t seen = 0;
        for (const Heap amount : amounts) seen |= std::uint64_t{1} << values[heap - amount];
        value = misere_ && amounts.empty() ? 1 : std::countr_one(seen);
      } else {
        for (const Heap amount : amounts) last_seen[values[heap - amount]] = heap;
        while (last_seen[value] == heap) ++value;
        if (value > UINT16_MAX) break;
      }
      values[heap] = static_cast<Value>(value);
      work -= static_cast<std::int64_t>(amounts.size() + value);
    }
    return heap;
  }

  // A value depends only on the last max(amounts) values, so one repeat of such a window proves the period.
  [[nodiscard]] bool proves(Period period, std::size_t known) const override {
    return amounts_.empty() || known - period.start - period.length >= amounts_.back();
  }

  std::vector<Heap> amounts_;
  bool misere_;
};

}  // namespace

RuleKind subtract_rule() {
  return {.name = "subtract",
          .parameters = {"set"},
          .make = make_rule<Subtract>,
          .lists_moves = true,
          .has_fixed_amounts = true,
          .tabulated = true,
          .costly = true};
}

}  // namespace casemill::solvers
