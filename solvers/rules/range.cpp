// A move takes from `min` to `max` stones. The Grundy values rise by one every `min` heaps, and have the
// period `min + max`.
#include <algorithm>
#include <array>

#include "solvers/rule.h"

namespace casemill::solvers {
namespace {

class Range final : public RuleWithInlineSum<Range> {
 public:
  explicit Range(const RuleParameters& parameters)
      : min_(parameters.min), max_(parameters.max), cycle_(Count{min_} + max_) {}

  [[nodiscard]] Grundy value(Heap heap) const override {
    return (heap < cycle_ ? heap : heap % static_cast<Heap>(cycle_)) / min_;
  }

  void for_each_move(Heap heap, Grundy target, const MoveResultVisitor& visit) const override {
    for (const Interval& results : results_of(heap, target)) {
      for (Count after = results.end; after > results.begin; --after) {
        if (!visit({static_cast<Heap>(after - 1)})) return;
      }
    }
  }

  [[nodiscard]] Count count_moves(Heap heap, Grundy target) const override {
    Count moves = 0;
    for (const Interval& results : results_of(heap, target))
      moves += std::max(results.end, results.begin) - results.begin;
    return moves;
  }

  [[nodiscard]] std::optional<Heap> heap_with_value(Grundy value) const override {
    const Count heap = Count{value} * min_;
    if (heap >= cycle_ || heap > UINT64_MAX) return {};
    return static_cast<Heap>(heap);
  }

  [[nodiscard]] std::optional<Period> period() const override {
    return cycle_ <= UINT64_MAX ? std::optional<Period>({0, static_cast<Heap>(cycle_)}) : std::nullopt;
  }

  [[nodiscard]] std::vector<Heap> traps(Heap largest) const override {
    std::vector<Heap> heaps;
    for (const Count heap :
         {Count{min_} - 1, Count{min_}, Count{max_}, cycle_ - 1, cycle_, largest - largest % cycle_}) {
      if (heap <= largest) heaps.push_back(static_cast<Heap>(heap));
    }
    return heaps;
  }

 private:
  struct Interval {
    Count begin = 0;
    Count end = 0;
  };

  // Returns the heaps of value `target` that one move can reach, the higher interval first. The reachable
  // heaps span less than a period, so there are at most two intervals.
  [[nodiscard]] std::array<Interval, 2> results_of(Heap heap, Grundy target) const {
    const Count offset = Count{target} * min_;
    if (heap < min_ || offset >= cycle_) return {};
    const Interval reach{heap - std::min(heap, max_), Count{heap - min_} + 1};
    const auto within = [&](Count cycle_start) {
      return Interval{std::max(reach.begin, cycle_start + offset),
                      std::min(reach.end, cycle_start + std::min(offset + min_, cycle_))};
    };
    const Count lower_cycle = reach.begin - reach.begin % cycle_;
    return {within(lower_cycle + cycle_), within(lower_cycle)};
  }

  Heap min_;
  Heap max_;
  Count cycle_;
};

}  // namespace

RuleKind range_rule() {
  return {.name = "range",
          .parameters = {"min", "max"},
          .make = make_rule<Range>,
          .lists_moves = true,
          .has_fixed_amounts = true};
}

}  // namespace casemill::solvers
