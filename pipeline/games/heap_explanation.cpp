#include "pipeline/games/heap_explanation.h"

#include <fmt/format.h>

#include "pipeline/games/faults.h"
#include "pipeline/games/sum_table.h"
#include "pipeline/games/view_wording.h"
#include "solvers/moves.h"

namespace casemill {
namespace {

std::string conclusion_of(const solvers::Game& game, const solvers::Tally& tally, const SumTable& table) {
  if (!game.misere) return table.conclusion();
  if (tally.has_larger)
    return "Some heap is above 1, so misère play has the same winner as normal play.\n" + table.conclusion();
  const bool wins = conclude(game, tally).first_wins;
  return fmt::format(
      "No heap is above 1 and whoever takes the last loses. The number of ones is {}, so the first player "
      "{}.\n",
      wins ? "even" : "odd", wins ? "wins" : "loses");
}

}  // namespace

std::string explain_heaps(const RuleGame& spec, const solvers::Game& game,
                          const HeapSource& for_each_heap) try {
  solvers::MoveFinder finder(game);
  std::uint64_t heaps = 0;
  for_each_heap([&](const solvers::ViewedHeap& heap) {
    finder.add(heap);
    ++heaps;
  });
  SumTable table("size", heaps);
  std::string move;
  for_each_heap([&](const solvers::ViewedHeap& heap) {
    const bool had_move = !move.empty();
    if (!had_move) {
      finder.for_each_move_in(heap.size, [&](const solvers::Remains& remains) {
        move = describe_move(spec, heap, remains);
        return false;
      });
    }
    table.add(heap.copies % 2 == 1 ? game.rule->value(heap.size) : 0, heap.copies, !had_move && !move.empty(),
              [&] {
                return SumTable::Label{name_heap(spec, heap), std::to_string(heap.size)};
              });
  });
  const std::string introduction =
      spec.view == solvers::View::kPlain
          ? fmt::format("Each number is a {} under the rule \"{}\".\n", spec.noun, spec.rule.kind->name)
          : describe_view(spec);
  return fmt::format("{}\n{}\n{}{}", introduction, table.text(), conclusion_of(game, finder.tally(), table),
                     winning_move_line(move));
} catch (const solvers::UnusableHeap& unusable) {
  throw failure_for(spec, unusable);
}

}  // namespace casemill
