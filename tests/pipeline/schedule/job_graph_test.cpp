#include "pipeline/schedule/job_graph.h"

#include <gmock/gmock.h>

#include <deque>
#include <latch>
#include <random>

namespace casemill::testing {
namespace {

void drain(JobGraph& graph, int slots) {
  Scheduler(slots).for_each(1, [&](std::size_t, Slot& slot) { slot.drain(graph); });
}

TEST(JobGraph, OneSlotTakesTheEarliestStepThatIsReady) {
  std::string order;
  const auto note = [&](char name) { return [&order, name](std::size_t, Slot&) { order += name; }; };
  JobGraph graph;
  graph.add(1, note('b'), {graph.add(0, {}, {graph.add(2, note('a'))})});
  graph.add(1, note('c'));
  drain(graph, 1);
  EXPECT_EQ(order, "aabc");
}

TEST(JobGraph, SlotsSpreadOverTheStepsBeforeAnyStepGetsASecond) {
  std::latch all_started(3);
  std::array<std::atomic<int>, 3> at_the_start{};
  std::atomic<int> started = 0;
  JobGraph graph;
  for (std::atomic<int>& count : at_the_start) {
    graph.add(5, [&](std::size_t, Slot&) {
      if (started++ >= 3) return;
      ++count;
      all_started.arrive_and_wait();
    });
  }
  drain(graph, 3);
  for (const std::atomic<int>& count : at_the_start) EXPECT_EQ(count, 1);
}

TEST(JobGraph, EveryPartRunsOnceAndAfterAllThatItWaitsFor) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    JobGraph graph;
    std::deque<std::vector<int>> runs;  // No atomics, so that ThreadSanitizer sees a missing wait.
    std::atomic<int> early = 0;
    for (std::size_t step = 0; step < 20; ++step) {
      JobGraph::Steps after;
      while (step > 0 && random() % 3 != 0) after.push_back(random() % step);
      const auto job = [&, step, after](std::size_t part, Slot&) {
        for (const JobGraph::Step earlier : after)
          early += static_cast<int>(std::ranges::count(runs[earlier], 0));
        ++runs[step][part];
      };
      graph.add(runs.emplace_back(random() % 4).size(), job, after);
    }
    drain(graph, 4);
    ASSERT_EQ(early, 0) << seed;
    for (const std::vector<int>& parts : runs) ASSERT_THAT(parts, ::testing::Each(1)) << seed;
  }
}

}  // namespace
}  // namespace casemill::testing
