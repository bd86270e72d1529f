#include "pipeline/gen/heap_adjuster.h"

#include <algorithm>
#include <bit>

#include "solvers/moves.h"

namespace casemill {
namespace {

using solvers::Grundy;

constexpr int kMaxSteps = 400;
constexpr std::size_t kLongestScan = 1 << 16;

class HeapAdjuster {
 public:
  HeapAdjuster(const solvers::Game& game, std::span<std::uint64_t> numbers, std::uint64_t index,
               Grundy before, ValueSampler& sampler, Random& random)
      : game_(game),
        numbers_(numbers),
        index_(index),
        sampler_(sampler),
        random_(random),
        excess_(before ^ value_of(numbers, 0)) {}

  // Some heap's value has the top bit of `excess_`, and changing that heap can lower `excess_`.
  void run() {
    for (std::size_t step = 0; step < std::min<std::size_t>(kMaxSteps, 16 * numbers_.size()) && excess_ != 0;
         ++step) {
      const std::size_t at = pick_heap();
      if (game_.view == solvers::View::kCoins) {
        flip_parity(at);
        const auto square = game_.rule->heap_with_value(excess_);
        if (excess_ != 0 && square) flip_parity(*square - game_.first_square - index_);
        if (excess_ != 0) flip_parity(random_.up_to(numbers_.size() - 1));
        continue;
      }
      const auto exact = game_.rule->heap_with_value(value_at(at) ^ excess_);
      set(at, exact && sampler_.allows(*exact) ? *exact : static_cast<std::uint64_t>(sampler_.draw()));
    }
  }

 private:
  [[nodiscard]] Grundy value_of(std::span<const std::uint64_t> numbers, std::size_t at) const {
    solvers::PartialSum tally;
    fold(game_, numbers, index_ + at, tally);
    return tally.sum;
  }
  [[nodiscard]] Grundy value_at(std::size_t at) const { return value_of(numbers_.subspan(at, 1), at); }

  std::size_t pick_heap() {
    const std::size_t start = random_.up_to(numbers_.size() - 1);
    // Sometimes pick any heap, in case the new value of every such heap would be out of range.
    const std::size_t scanned = random_.one_in(4) ? 0 : std::min(numbers_.size(), kLongestScan);
    for (std::size_t i = 0; i < scanned; ++i) {
      const std::size_t at = (start + i) % numbers_.size();
      if ((value_at(at) & std::bit_floor(excess_)) != 0) return at;
    }
    return start;
  }

  void set(std::size_t at, std::uint64_t number) {
    excess_ ^= value_at(at);
    numbers_[at] = number;
    excess_ ^= value_at(at);
  }

  void flip_parity(std::size_t at) {
    if (at >= numbers_.size()) return;
    const Integer flipped = Integer{numbers_[at]} + (numbers_[at] < sampler_.high() ? 1 : -1);
    if (sampler_.allows(flipped)) set(at, static_cast<std::uint64_t>(flipped));
  }

  const solvers::Game& game_;
  std::span<std::uint64_t> numbers_;
  std::uint64_t index_;
  ValueSampler& sampler_;
  Random& random_;
  Grundy excess_;  // The Grundy value of the position so far. The goal is 0.
};

}  // namespace

void adjust_to_loss(const solvers::Game& game, std::span<std::uint64_t> numbers, std::uint64_t index,
                    Grundy before, ValueSampler& sampler, Random& random) {
  if (!numbers.empty()) HeapAdjuster(game, numbers, index, before, sampler, random).run();
}

void draw_strip(const solvers::Game& game, std::span<std::uint64_t> squares, bool lost, ValueSampler& sampler,
                Random& random) {
  // Adding its rank to each sorted value makes the values distinct.
  sampler.fill(squares);
  std::ranges::sort(squares);
  const auto last_start = static_cast<std::uint64_t>(sampler.high() - squares.size() + 1);
  for (std::size_t rank = 0; rank < squares.size(); ++rank)
    squares[rank] = std::min(squares[rank], last_start) + rank;

  const auto gaps = lost ? view_heaps(game, squares) : std::vector<solvers::ViewedHeap>();
  if (const auto move = first_winning_move(game, gaps)) {
    const solvers::ViewedHeap& gap = gaps[move->heap];
    const std::uint64_t square = gap.place - (gap.size - move->remains.size);
    if (sampler.allows(square)) *std::ranges::find(squares, gap.place) = square;
  }
  random.shuffle(squares);
}

}  // namespace casemill
