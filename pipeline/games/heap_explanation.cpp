#include "pipeline/games/heap_explanation.h"

#include <fmt/format.h>

#include "io/base/wording.h"
#include "pipeline/games/failures.h"
#include "pipeline/games/sum_table.h"
#include "solvers/moves.h"

namespace casemill {
namespace {

using solvers::MoveResult;
using solvers::View;
using solvers::ViewedHeap;

std::string describe_heap_move(const std::string& subject, solvers::Heap size, const MoveResult& remains) {
  if (remains.copies > 1)
    return fmt::format("split {}, of height {}, into {} of height {}", subject, size, remains.copies,
                       remains.size);
  const solvers::Heap taken = size - remains.size - remains.other;
  if (remains.other == 0)
    return fmt::format("take {} from {}, of size {}, leaving {}", taken, subject, size, remains.size);
  if (taken == 0)
    return fmt::format("split {}, of size {}, into {} and {}", subject, size, remains.size, remains.other);
  return fmt::format("take {} from {}, of size {}, and split the rest into {} and {}", taken, subject, size,
                     remains.size, remains.other);
}

// Returns a description such as "slide a coin from square 5 to 2".
std::string describe_move(const PieceSum& game, const ViewedHeap& heap, const MoveResult& remains) {
  const bool stays_whole = remains.copies == 1 && remains.other == 0;
  const solvers::Heap taken = heap.size - remains.size * remains.copies - remains.other;
  switch (game.view) {
    case View::kCoins:
      if (stays_whole) return fmt::format("slide a coin from square {} to {}", heap.size, remains.size);
      return describe_heap_move(fmt::format("the heap of a coin on square {}", heap.size), heap.size,
                                remains);
    case View::kStairs:
      return fmt::format("move {} from stair {} to stair {}", taken, heap.place + 1, heap.place);
    case View::kStrip:
      return fmt::format("slide the coin on square {} to {}", heap.place, heap.place - taken);
    case View::kRuns: {
      if (taken == 0) return describe_heap_move("the run at " + name_heap(game, heap), heap.size, remains);
      const std::uint64_t first = heap.place + remains.size + 1;
      return taken == 1 ? fmt::format("remove letter {}", first)
                        : fmt::format("remove letters {} to {}", first, first + taken - 1);
    }
    case View::kCopies: return describe_heap_move(fmt::format("one {}", game.noun), heap.size, remains);
    case View::kPlain: break;
  }
  return describe_heap_move(name_heap(game, heap), heap.size, remains);
}

std::string conclusion_of(const solvers::Game& game, const solvers::PartialSum& tally,
                          const SumTable& table) {
  if (!game.misere) return table.conclusion();
  if (tally.has_larger)
    return "Some heap is above 1, so misère play has the same winner as normal play.\n" + table.conclusion();
  const bool wins = outcome_from(game, tally).first_wins;
  return fmt::format(
      "No heap is above 1 and whoever takes the last loses. The number of ones is {}, so the first player "
      "{}.\n",
      wins ? "even" : "odd", wins ? "wins" : "loses");
}

}  // namespace

std::string describe_view(const PieceSum& game) {
  switch (game.view) {
    case View::kCoins:
      return fmt::format(
          "The numbers count the coins on squares {0}, {1}, and so on: the first is square {0}, and none is "
          "a heap.\n"
          "Each coin is a heap as large as its square's number, so two coins on one square cancel out.\n",
          game.first_square, solvers::Count{game.first_square} + 1);
    case View::kStairs:
      return "Only the 2nd, 4th, ... stairs are heaps: whatever is moved onto one of them can be moved on.\n";
    case View::kStrip:
      return "Coins are paired from the right, and the gap within each pair is a heap. An odd coin out pairs "
             "with the edge.\n";
    case View::kRuns:
      return fmt::format("Each run of the letter {} is a heap as large as the run is long.\n", game.letter);
    case View::kCopies:
      return fmt::format("Each number stands for several equal {}s, and equal ones cancel out in pairs.\n",
                         game.noun);
    case View::kPlain: break;
  }
  return "";
}

std::string name_heap(const PieceSum& game, const ViewedHeap& heap) {
  switch (game.view) {
    case View::kCoins: return fmt::format("{} on square {}", io::counted(heap.copies, "coin"), heap.size);
    case View::kStairs: return fmt::format("stair {}", heap.place + 1);
    case View::kStrip: return fmt::format("gap before square {}", heap.place);
    case View::kRuns: return fmt::format("letters {} to {}", heap.place + 1, heap.place + heap.size);
    case View::kCopies: return io::counted(heap.copies, game.noun);
    case View::kPlain: break;
  }
  return fmt::format("{} {}", game.noun, heap.place + 1);
}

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
      finder.for_each_move_in(heap.size, [&](const solvers::MoveResult& remains) {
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
} catch (const solvers::HeapError& error) {
  throw failure_for(spec, error);
}

}  // namespace casemill
