#include "solvers/game.h"

#include <algorithm>
#include <bit>

namespace casemill::solvers {
namespace {

int top_bit(Grundy value) { return 63 - std::countl_zero(value); }

void expect_squares_to_fit(const Game& game, std::uint64_t squares) {
  if (squares > 0 && squares - 1 > UINT64_MAX - game.first_square) {
    throw HeapError(HeapError::Cause::kSquareOverflow, UINT64_MAX);
  }
}

template <class T>
void fold_plain(const Game& game, std::span<const T> heaps, PartialSum& tally) {
  if (game.counts_moves && game.kind->is_nim) {
    if (!tally.bits) tally.bits.emplace();
    add_bit_counts(heaps, *tally.bits);
    tally.sum = 0;
    for (int bit = 0; bit < 64; ++bit) tally.sum |= ((*tally.bits)[bit] & 1) << bit;
  } else {
    tally.sum ^= game.rule->sum(heaps);
  }
  if (game.misere && !tally.has_larger) {
    const Extent extent = extent_of(heaps);
    tally.has_larger = extent.highest > 1;
    tally.ones += static_cast<std::uint64_t>(extent.sum);  // Meaningless if has_larger.
  }
}

template <class T>
void fold_coins(const Game& game, std::span<const T> counts, std::uint64_t index, PartialSum& tally) {
  expect_squares_to_fit(game, index + counts.size());
  Heap square = game.first_square + index;
  if (game.kind->is_nim && !game.misere) {
    tally.sum ^= xor_of_odd_places(counts, square);
  } else {
    for (const T coins : counts) add_heap(game, {square++, coins}, tally);
  }
}

template <class T>
void fold_stairs(const Game& game, std::span<const T> stairs, std::uint64_t index, PartialSum& tally) {
  if (index % 2 == 0 && !stairs.empty()) stairs = stairs.subspan(1);
  if (game.kind->is_nim) {
    tally.sum ^= xor_of_alternate(stairs);
  } else {
    for (std::size_t i = 0; i < stairs.size(); i += 2) tally.sum ^= game.rule->value(stairs[i]);
  }
}

std::vector<ViewedHeap> strip_gaps(std::span<const std::uint64_t> coins, std::uint64_t first_square) {
  std::vector<std::uint64_t> squares(coins.begin(), coins.end());
  std::ranges::sort(squares);
  if (!squares.empty() && squares.front() < first_square)
    throw HeapError(HeapError::Cause::kSquareTooLow, squares.front());
  if (const auto twin = std::ranges::adjacent_find(squares); twin != squares.end()) {
    throw HeapError(HeapError::Cause::kSharedSquare, *twin);
  }
  // With an odd number of coins, the leftmost is paired with a wall just before the first square. If that
  // square is 0, the wall's number wraps around, and the gap is still correct.
  if (squares.size() % 2 == 1) squares.insert(squares.begin(), first_square - 1);
  std::vector<ViewedHeap> gaps;
  for (std::size_t i = 0; i < squares.size(); i += 2) {
    gaps.push_back({squares[i + 1] - squares[i] - 1, 1, squares[i + 1]});
  }
  return gaps;
}

}  // namespace

void PartialSum::merge(const PartialSum& other) {
  sum ^= other.sum;
  ones += other.ones;
  has_larger |= other.has_larger;
  if (!other.bits) return;
  if (!bits) bits.emplace();
  for (std::size_t bit = 0; bit < bits->size(); ++bit) (*bits)[bit] += (*other.bits)[bit];
}

void add_heap(const Game& game, const ViewedHeap& heap, PartialSum& tally) {
  if (heap.copies == 0) return;
  if (heap.size < game.kind->smallest_heap) throw HeapError(HeapError::Cause::kEmpty, heap.size);
  if (heap.copies % 2 == 1) tally.sum ^= game.rule->value(heap.size);
  if (heap.size == 1) tally.ones += heap.copies;
  tally.has_larger |= heap.size > 1;
}

template <class T>
void fold(const Game& game, std::span<const T> numbers, std::uint64_t index, PartialSum& tally) {
  if (game.view == View::kCoins) {
    fold_coins(game, numbers, index, tally);
  } else if (game.view == View::kStairs) {
    fold_stairs(game, numbers, index, tally);
  } else if (game.view == View::kCopies) {
    for (const Heap size : numbers) add_heap(game, {size, game.copies}, tally);
  } else {
    fold_plain(game, numbers, tally);
  }
}

Outcome outcome_from(const Game& game, const PartialSum& tally) {
  // If no heap is above 1, every move takes a heap of 1, so misère play inverts the result.
  if (game.misere && !tally.has_larger) {
    const bool wins = tally.ones % 2 == 0;
    return {wins, tally.sum, wins ? tally.ones : 0};
  }
  // Otherwise misère play has the same winner as normal play, and a winning move in the same heaps.
  const bool wins = tally.sum != 0;
  return {wins, tally.sum, wins && tally.bits ? (*tally.bits)[top_bit(tally.sum)] : 0};
}

template <class T>
Outcome solve_list(const Game& game, std::span<const T> numbers) {
  // When the whole list is available, two passes are faster than counting every bit.
  Game uncounted = game;
  uncounted.counts_moves = false;
  PartialSum tally;
  fold(uncounted, numbers, 0, tally);
  Outcome outcome = outcome_from(game, tally);
  if (!game.counts_moves || outcome.grundy == 0 || !outcome.first_wins) return outcome;
  if (game.kind->is_nim) {
    outcome.winning_moves = count_with_bit(numbers, top_bit(outcome.grundy));
  } else {
    for (const Heap heap : numbers) {
      outcome.winning_moves += game.rule->count_moves(heap, game.rule->value(heap) ^ outcome.grundy);
    }
  }
  return outcome;
}

ViewedHeap view_heap(const Game& game, std::uint64_t number, std::uint64_t index) {
  if (game.view == View::kCoins) return {game.first_square + index, number, index};
  if (game.view == View::kCopies) return {number, game.copies, index};
  if (game.view == View::kStairs) return {number, index % 2, index};
  return {number, 1, index};
}

std::vector<ViewedHeap> view_heaps(const Game& game, std::span<const std::uint64_t> numbers) {
  if (game.view == View::kStrip) return strip_gaps(numbers, game.first_square);
  if (game.view == View::kCoins) expect_squares_to_fit(game, numbers.size());
  std::vector<ViewedHeap> heaps;
  for (std::uint64_t index = 0; index < numbers.size(); ++index) {
    const ViewedHeap heap = view_heap(game, numbers[index], index);
    if (heap.copies > 0) heaps.push_back(heap);
  }
  return heaps;
}

void for_each_run(std::string_view word, char letter, const std::function<void(const ViewedHeap&)>& visit) {
  for (std::size_t start = word.find(letter); start != std::string_view::npos;) {
    const std::size_t end = std::min(word.find_first_not_of(letter, start), word.size());
    visit({end - start, 1, start});
    start = word.find(letter, end);
  }
}

template void fold(const Game&, std::span<const std::uint32_t>, std::uint64_t, PartialSum&);
template void fold(const Game&, std::span<const std::uint64_t>, std::uint64_t, PartialSum&);
template Outcome solve_list(const Game&, std::span<const std::uint32_t>);
template Outcome solve_list(const Game&, std::span<const std::uint64_t>);

}  // namespace casemill::solvers
