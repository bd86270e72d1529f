#include <gmock/gmock.h>

#include <random>

#include "solvers/short_lists.h"

namespace casemill::solvers {
namespace {

template <class T>
void expect_folds_to_match_plain_loops(const std::vector<T>& values, std::uint64_t first) {
  std::uint64_t all = 0;
  std::uint64_t alternate = 0;
  std::uint64_t places = 0;
  BitCounts bits{};
  Extent extent;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint64_t value = values[i];
    all ^= value;
    if (i % 2 == 0) alternate ^= value;
    if (value % 2 == 1) places ^= first + i;
    for (int bit = 0; bit < 64; ++bit) bits[bit] += value >> bit & 1;
    extent = {std::min(extent.lowest, value), std::max(extent.highest, value), extent.sum + value};
  }
  const std::span span(values);
  EXPECT_EQ(xor_of(span), all);
  EXPECT_EQ(xor_of_alternate(span), alternate);
  EXPECT_EQ(xor_of_odd_places(span, first), places);
  BitCounts counted{};
  add_bit_counts(span, counted);
  EXPECT_EQ(counted, bits);
  for (int bit = 0; bit < 64; ++bit) EXPECT_EQ(count_with_bit(span, bit), bits[bit]);
  const Extent found = extent_of(span);
  EXPECT_TRUE(found.lowest == extent.lowest && found.highest == extent.highest && found.sum == extent.sum);
  for (int bit = 0; bit < std::numeric_limits<T>::digits; ++bit) {
    const std::uint64_t end = std::uint64_t{1} << bit;
    EXPECT_EQ(are_all_within(span, end), values.empty() || (extent.lowest > 0 && extent.highest < end));
  }
}

TEST(Folds, MatchPlainLoopsAtEveryLength) {
  std::mt19937_64 random(1);
  for (std::size_t size = 0; size < 80'000; size += size < 300 ? 1 : size) {
    SCOPED_TRACE(size);
    std::vector<std::uint64_t> wide(size);
    // Long runs of one bit fill the counters to the brim.
    std::ranges::generate(wide, [&] { return random() | 0x8000'0000'8000'0000; });
    const std::uint64_t first = size % 3 == 0 ? UINT32_MAX - size / 2 : size % 5;
    expect_folds_to_match_plain_loops(wide, first);
    expect_folds_to_match_plain_loops(std::vector<std::uint32_t>(wide.begin(), wide.end()), first);
  }
}

TEST(ShortLists, MatchCoinsByDefinitionInLongRunsOfShortStrips) {
  const RuleKind& nim = rule_kinds().front();
  const auto rule = nim.make({});
  std::mt19937 random(3);
  for (const std::uint64_t first_square : {0, 1, 2, 30, 31, 32, 1000}) {
    for (const unsigned longest : {0, 2, 24, 31, 32, 33}) {
      std::vector<std::uint32_t> numbers;
      std::vector<Slice> lists;
      for (int list = 0; list < 700; ++list) {
        numbers.push_back(1);  // It stands for the length, which is no part of the list.
        lists.push_back({static_cast<std::uint32_t>(numbers.size()),
                         static_cast<std::uint32_t>(random() % (longest + 1))});
        std::generate_n(std::back_inserter(numbers), lists.back().size,
                        [&] { return static_cast<std::uint32_t>(random()); });
      }
      std::vector<Outcome> outcomes(lists.size());
      ASSERT_EQ(solve_lists<std::uint32_t>(
                    {.kind = &nim, .rule = rule.get(), .view = View::kCoins, .first_square = first_square},
                    numbers, lists, outcomes),
                lists.size());
      for (std::size_t index = 0; index < lists.size(); ++index) {
        std::uint64_t squares = 0;
        for (std::size_t i = 0; i < lists[index].size; ++i)
          squares ^= (first_square + i) * (numbers[lists[index].first + i] % 2);
        ASSERT_EQ(outcomes[index].grundy, squares) << first_square << ' ' << longest << ' ' << index;
      }
    }
  }
}

TEST(ShortLists, MatchNimByDefinitionOnBothSidesOfTheVectorPath) {
  const RuleKind& nim = rule_kinds().front();
  const auto rule = nim.make({});
  std::mt19937 random(2);
  std::vector<std::uint32_t> numbers;
  std::vector<Slice> lists;
  for (int list = 0; list < 2000; ++list) {
    lists.push_back({static_cast<std::uint32_t>(numbers.size()), static_cast<std::uint32_t>(random() % 40)});
    const auto shift = random() % 32;
    std::generate_n(std::back_inserter(numbers), lists.back().size,
                    [&] { return static_cast<std::uint32_t>(random() >> shift); });
  }
  std::vector<Outcome> heaps(lists.size());
  std::vector<Outcome> coins(lists.size());
  ASSERT_EQ(solve_lists<std::uint32_t>({.kind = &nim, .rule = rule.get(), .counts_moves = true}, numbers,
                                       lists, heaps),
            lists.size());
  ASSERT_EQ(
      solve_lists<std::uint32_t>({.kind = &nim, .rule = rule.get(), .view = View::kCoins, .first_square = 7},
                                 numbers, lists, coins),
      lists.size());

  for (std::size_t index = 0; index < lists.size(); ++index) {
    const auto list = std::span(numbers).subspan(lists[index].first, lists[index].size);
    std::uint32_t sum = 0;
    std::uint64_t squares = 0;
    for (std::size_t i = 0; i < list.size(); ++i) {
      sum ^= list[i];
      squares ^= (7 + i) * (list[i] % 2);
    }
    const auto moves = std::ranges::count_if(list, [&](std::uint32_t heap) { return (heap ^ sum) < heap; });
    ASSERT_EQ(heaps[index].grundy, sum);
    ASSERT_EQ(static_cast<std::ptrdiff_t>(heaps[index].winning_moves), moves);
    ASSERT_EQ(coins[index].grundy, squares);
    ASSERT_EQ(coins[index].first_wins, squares != 0);
  }
}

}  // namespace
}  // namespace casemill::solvers
