#include "pipeline/flow/turnstile.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <numeric>
#include <random>
#include <thread>

#include "pipeline/flow/ordered_results.h"

namespace casemill::testing {
namespace {

using ::testing::ElementsAre;

std::vector<std::size_t> numbers_below(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// Calls `use` once for each number below `count`, from four threads, and only roughly in order.
void scatter(std::size_t count, std::uint64_t seed, const std::function<void(std::size_t)>& use) {
  std::vector<std::size_t> numbers = numbers_below(count);
  std::mt19937_64 random(seed);
  for (std::size_t at = 0; at + 8 <= count; ++at) std::swap(numbers[at], numbers[at + random() % 8]);
  std::atomic<std::size_t> next = 0;
  std::latch ready(4);
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      ready.arrive_and_wait();
      for (std::size_t at = next++; at < count; at = next++) use(numbers[at]);
    });
  }
}

TEST(Turnstile, LetsItemsFromManyThreadsThroughInOrder) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Turnstile<std::size_t> turnstile;
    std::vector<std::size_t> passed;
    scatter(2000, seed, [&](std::size_t number) {
      turnstile.pass(number, number, [&](std::size_t item) { passed.push_back(item); });
    });
    ASSERT_EQ(passed, numbers_below(2000)) << "seed " << seed;
  }
}

TEST(Turnstile, AnItemThatComesDuringAStepIsLeftWithoutWaiting) {
  Turnstile<char> turnstile;
  std::string passed;
  turnstile.pass(2, 'c', [&](char) { passed += '!'; });
  turnstile.pass(0, 'a', [&](char item) {
    if (item == 'a') std::thread([&] { turnstile.pass(1, 'b', [&](char) { passed += '!'; }); }).join();
    passed += item;
  });
  EXPECT_EQ(passed, "abc");
}

TEST(OrderedResults, AnnouncesInOrderAndKeepsWhatTheAnnouncerAdds) {
  std::vector<std::size_t> announced;
  OrderedResults ledger(500, [&](std::size_t index, FileResult& result) {
    announced.push_back(result.cases);
    result.bytes = 2 * index;
  });
  scatter(500, 1, [&](std::size_t index) { ledger.record(index, {.cases = index}); });
  EXPECT_EQ(announced, numbers_below(500));
  const std::vector<FileResult> results = ledger.take();
  for (std::size_t index = 0; index < 500; ++index) ASSERT_EQ(results.at(index).bytes, 2 * index);
}

TEST(OrderedResults, ALostResultIsAnError) {
  std::vector<std::size_t> announced;
  OrderedResults ledger(3, [&](std::size_t index, FileResult&) { announced.push_back(index); });
  ledger.record(2, {});
  ledger.record(0, {});
  EXPECT_THAT(announced, ElementsAre(0));
  EXPECT_THROW(std::ignore = ledger.take(), io::Error);
}

}  // namespace
}  // namespace casemill::testing
