#include "pipeline/judge/agenda.h"

#include <gmock/gmock.h>

#include <deque>
#include <latch>
#include <random>

namespace casemill::testing {
namespace {

void drain(Agenda& agenda, int slots) {
  Scheduler(slots).for_each(1, [&](std::size_t, Slot& slot) { slot.drain(agenda); });
}

TEST(Agenda, OneSlotTakesTheEarliestStepThatIsReadyAndThoseMarkedLastAtTheEnd) {
  std::string order;
  const auto note = [&](char name) { return [&order, name](std::size_t, Slot&) { order += name; }; };
  Agenda agenda;
  const Agenda::Step last = agenda.add(1, note('z'), {}, Agenda::Turn::kLast);
  agenda.add(2, note('y'), {last});
  agenda.add(1, note('b'), {agenda.add(0, {}, {agenda.add(2, note('a'))})});
  agenda.add(1, note('c'));
  drain(agenda, 1);
  EXPECT_EQ(order, "aabczyy");
}

TEST(Agenda, SlotsSpreadOverTheStepsBeforeAnyStepGetsASecond) {
  std::latch all_started(3);
  std::array<std::atomic<int>, 3> at_the_start{};
  std::atomic<int> started = 0;
  Agenda agenda;
  for (std::atomic<int>& count : at_the_start) {
    agenda.add(5, [&](std::size_t, Slot&) {
      if (started++ >= 3) return;
      ++count;
      all_started.arrive_and_wait();
    });
  }
  drain(agenda, 3);
  for (const std::atomic<int>& count : at_the_start) EXPECT_EQ(count, 1);
}

TEST(Agenda, EveryPartRunsOnceAndAfterAllThatItWaitsFor) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    Agenda agenda;
    std::deque<std::vector<int>> runs;  // No atomics, so that ThreadSanitizer sees a missing wait.
    std::atomic<int> early = 0;
    for (std::size_t step = 0; step < 20; ++step) {
      Agenda::Steps after;
      while (step > 0 && random() % 3 != 0) after.push_back(random() % step);
      const auto job = [&, step, after](std::size_t part, Slot&) {
        for (const Agenda::Step earlier : after)
          early += static_cast<int>(std::ranges::count(runs[earlier], 0));
        ++runs[step][part];
      };
      agenda.add(runs.emplace_back(random() % 4).size(), job, after);
    }
    drain(agenda, 4);
    ASSERT_EQ(early, 0) << seed;
    for (const std::vector<int>& parts : runs) ASSERT_THAT(parts, ::testing::Each(1)) << seed;
  }
}

}  // namespace
}  // namespace casemill::testing
