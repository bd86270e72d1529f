#pragma once

// Decides who wins a sum of heaps. A case's numbers are folded, in any number of calls, into a PartialSum of
// fixed size. T is std::uint32_t or std::uint64_t. All functions are thread-safe.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "solvers/folds.h"
#include "solvers/rule.h"

namespace casemill::solvers {

// How a case's numbers are converted to heaps. docs/games.md describes each view.
enum class View { kPlain, kCoins, kStairs, kStrip, kRuns, kCopies };

struct Game {
  const RuleKind* kind = nullptr;
  const Rule* rule = nullptr;
  View view = View::kPlain;
  bool misere = false;             // Requires: Nim, and neither kStairs nor kStrip.
  bool counts_moves = false;       // Requires: kPlain. A PartialSum counts moves only for Nim.
  std::uint64_t first_square = 1;  // For kCoins and kStrip.
  std::uint64_t copies = 1;        // For kCopies.
};

struct Outcome {
  bool first_wins = false;
  Grundy grundy = 0;
  Count winning_moves = 0;  // Set only with Game::counts_moves.
};

struct PartialSum {
  Grundy sum = 0;
  // For misère play: the number of heaps of size 1 (exact only in parity), and whether any heap is larger.
  std::uint64_t ones = 0;
  bool has_larger = false;
  std::optional<BitCounts> bits;  // Only for counting the winning moves of Nim.

  void merge(const PartialSum& other);
};

// Adds `numbers` to `tally`. `index` is the zero-based index of the first number in its list.
//
// Requires: the view is not kStrip or kRuns. For those, convert to heaps first and pass them as kPlain.
// Throws:   HeapError, for the first number that has no value.
template <class T>
void fold(const Game& game, std::span<const T> numbers, std::uint64_t index, PartialSum& tally);

[[nodiscard]] Outcome outcome_from(const Game& game, const PartialSum& tally);

// Calls fold and outcome_from for a whole list. Unlike those, it counts winning moves for any rule.
template <class T>
[[nodiscard]] Outcome solve_list(const Game& game, std::span<const T> numbers);

// A heap that a view has produced, and its location in the case.
struct ViewedHeap {
  Heap size = 0;
  std::uint64_t copies = 1;
  // With kStrip, the square of the pair's right coin. Otherwise the index of its number or first letter.
  std::uint64_t place = 0;
};

// Converts number `index` of a list to a heap. A result with 0 copies means no heap.
// Requires: the view is not kStrip or kRuns.
[[nodiscard]] ViewedHeap view_heap(const Game& game, std::uint64_t number, std::uint64_t index);

// Converts a whole list to heaps. Takes O(n log n) time for kStrip, and O(n) otherwise.
//
// Requires: the view is not kRuns.
// Throws:   HeapError, if a coin is on an invalid or occupied square.
[[nodiscard]] std::vector<ViewedHeap> view_heaps(const Game& game, std::span<const std::uint64_t> numbers);

// Visits each maximal run of `letter` as a heap, from left to right.
void for_each_run(std::string_view word, char letter, const std::function<void(const ViewedHeap&)>& visit);

// Throws: HeapError.
void add_heap(const Game& game, const ViewedHeap& heap, PartialSum& tally);

}  // namespace casemill::solvers
