#pragma once

// Who wins a sum of heaps. A case's numbers are folded, piece by piece, into a Tally of fixed size.
// T is std::uint32_t or std::uint64_t. Nothing here keeps state, so calls may overlap.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "solvers/folds.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// How a case's numbers stand for heaps.
enum class View { kPlain, kCoins, kStairs, kStrip, kRuns, kCopies };

struct Game {
  const RuleKind* kind = nullptr;
  const Rule* rule = nullptr;
  View view = View::kPlain;
  bool misere = false;             // Requires: Nim, and neither kStairs nor kStrip.
  bool counts_moves = false;       // Requires: kPlain. A Tally counts for Nim only.
  std::uint64_t first_square = 1;  // For kCoins and kStrip.
  std::uint64_t copies = 1;        // For kCopies.
};

struct Outcome {
  bool first_wins = false;
  Grundy grundy = 0;
  Count winning_moves = 0;  // Only where the game counts them.
};

struct PartialSum {
  Grundy sum = 0;
  // For misère play: the heaps of size 1 (exact in parity only), and whether any is larger.
  std::uint64_t ones = 0;
  bool has_larger = false;
  std::optional<BitCounts> bits;  // Only for counting the winning moves of Nim.

  void merge(const PartialSum& other);
};

// Adds `numbers`, of which the first is number `index` of its list, from 0.
//
// Requires: the view is not kStrip or kRuns, which do not fold: pass their heaps under kPlain.
// Throws:   HeapError, for the first number that has no value.
template <class T>
void fold(const Game& game, std::span<const T> numbers, std::uint64_t index, PartialSum& tally);

[[nodiscard]] Outcome outcome_from(const Game& game, const PartialSum& tally);

// Folds and concludes a whole list.
template <class T>
[[nodiscard]] Outcome solve_list(const Game& game, std::span<const T> numbers);

// A heap, and where the case's numbers put it.
struct ViewedHeap {
  Heap size = 0;
  std::uint64_t copies = 1;
  // kStrip: the square of the pair's right coin. Otherwise the index of its number or first letter.
  std::uint64_t place = 0;
};

// What number `index` of a list stands for. With no copies, that is no heap.
// Requires: the view is not kStrip or kRuns.
[[nodiscard]] ViewedHeap view_heap(const Game& game, std::uint64_t number, std::uint64_t index);

// The heaps that a whole list stands for. Takes O(n log n) for kStrip and O(n) otherwise.
//
// Requires: the view is not kRuns.
// Throws:   HeapError, for a square that cannot hold its coin.
[[nodiscard]] std::vector<ViewedHeap> view_heaps(const Game& game, std::span<const std::uint64_t> numbers);

// Visits each longest run of `letter` as a heap, from the left.
void for_each_run(std::string_view word, char letter, const std::function<void(const ViewedHeap&)>& visit);

// Throws: HeapError.
void add_heap(const Game& game, const ViewedHeap& heap, PartialSum& tally);

}  // namespace casemill::solvers
