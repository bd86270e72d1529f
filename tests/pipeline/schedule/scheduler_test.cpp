#include "pipeline/schedule/scheduler.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <random>

namespace casemill::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::ThrowsMessage;

// Gives other threads the chance to do what they must not.
void dawdle() {
  for (int turn = 0; turn < 3; ++turn) std::this_thread::sleep_for(std::chrono::microseconds(20));
}

auto throws(const std::string& message) {
  return ThrowsMessage<std::runtime_error>(::testing::StrEq(message));
}

TEST(Scheduler, OneSlotTakesJobsInOrderWithTheirPartsInBetween) {
  std::string order;
  Scheduler scheduler(1);
  scheduler.for_each(0, [&](std::size_t, Slot&) { order += '!'; });
  scheduler.for_each(3, [&](std::size_t job, Slot& slot) {
    order += "abc"[job];
    slot.for_each(job, [&](std::size_t part, Slot&) { order += std::to_string(part); });
  });
  EXPECT_EQ(order, "ab0c01");
}

TEST(Scheduler, EverySlotIsUsedForJobsAndForTheirParts) {
  Scheduler scheduler(4);
  std::latch jobs(4);
  std::latch parts(4);
  std::vector<int> met;
  std::mutex mutex;
  const auto meet = [&](std::latch& latch, std::size_t index) {
    latch.arrive_and_wait();
    const std::scoped_lock lock(mutex);
    met.push_back(static_cast<int>(index));
  };
  scheduler.for_each(1, [&](std::size_t, Slot& slot) {
    slot.for_each(4, [&](std::size_t part, Slot&) { meet(parts, part); });
  });
  scheduler.for_each(4, [&](std::size_t job, Slot&) { meet(jobs, 10 + job); });
  EXPECT_THAT(met, ::testing::UnorderedElementsAre(0, 1, 2, 3, 10, 11, 12, 13));
}

TEST(Scheduler, NoJobStartsFurtherAheadThanTheLead) {
  constexpr std::size_t kLead = 3;
  std::vector<std::atomic<bool>> is_done(60);
  std::latch within_lead(kLead);
  const auto job = [&](std::size_t index, Slot&) {
    if (index < kLead) within_lead.arrive_and_wait();
    for (std::size_t earlier = 0; earlier + kLead <= index; ++earlier) EXPECT_TRUE(is_done[earlier]) << index;
    if (index % 5 == 0) dawdle();
    is_done[index] = true;
  };
  Scheduler(8).for_each(is_done.size(), job, kLead);
  for (const std::atomic<bool>& done : is_done) EXPECT_TRUE(done);
}

TEST(Scheduler, AnExceptionStopsNewJobsAndReachesTheCallerFromAnyDepth) {
  Scheduler scheduler(1);
  std::vector<std::size_t> started;
  const auto job = [&](std::size_t index, Slot& slot) {
    started.push_back(index);
    if (index < 2) return;
    slot.for_each(5, [](std::size_t, Slot& inner) { inner.alone([] { throw std::runtime_error("deep"); }); });
  };
  EXPECT_THAT([&] { scheduler.for_each(9, job); }, throws("deep"));
  EXPECT_THAT(started, ElementsAre(0, 1, 2));
  scheduler.for_each(2, job);
  EXPECT_THAT(started, ElementsAre(0, 1, 2, 0, 1));
}

TEST(Scheduler, JobsUnderWayFinishBeforeAnExceptionIsPassedOn) {
  std::latch all_started(3);
  std::atomic<int> finished = 0;
  const auto job = [&](std::size_t index, Slot&) {
    all_started.arrive_and_wait();
    if (index == 0) throw std::runtime_error("first");
    dawdle();
    ++finished;
  };
  Scheduler scheduler(3);
  EXPECT_THAT([&] { scheduler.for_each(3, job); }, throws("first"));
  EXPECT_EQ(finished, 2);
}

// Jobs that work, give way, ask to be alone, hand out parts and throw, as their seeds say.
class RandomJobs {
 public:
  explicit RandomJobs(int slots) : slots_(slots) {}

  void run(std::uint64_t seed, int depth, Slot& slot) {
    std::mt19937_64 random(seed);
    for (int step = 0; step < 3; ++step) {
      switch (random() % 4) {
        case 0: slot.give_way(); break;
        case 1: slot.alone([&] { work(true); }); break;
        case 2: hand_out(random(), depth + 1, slot); break;
        default: work(false);
      }
    }
  }

 private:
  void work(bool is_alone) {
    const int most = is_alone ? 1 : slots_;
    EXPECT_LE(++working_, most);
    dawdle();
    EXPECT_LE(working_--, most);
    // Not atomic, so that ThreadSanitizer checks that one job's time alone is ordered after another's.
    if (is_alone) ++times_alone_;
  }

  void hand_out(std::uint64_t seed, int depth, Slot& slot) {
    if (depth > 2) return;
    std::vector<int> calls(seed % 5);
    const std::size_t thrower = seed / 5 % 16;
    const auto part = [&](std::size_t index, Slot& inner) {
      ++calls[index];
      if (index == thrower) throw std::runtime_error("part");
      run(seed + index, depth, inner);
    };
    if (thrower < calls.size()) {
      EXPECT_THAT([&] { slot.for_each(calls.size(), part); }, throws("part"));
    } else {
      slot.for_each(calls.size(), part);
      EXPECT_THAT(calls, ::testing::Each(1));
    }
  }

  int slots_;
  std::atomic<int> working_ = 0;
  int times_alone_ = 0;
};

TEST(Scheduler, RandomMixesKeepToTheSlotsAndAreReallyAloneAndEnd) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const int slots = static_cast<int>(1 + seed % 5);
    RandomJobs jobs(slots);
    std::vector<int> calls(10);
    const auto job = [&](std::size_t index, Slot& slot) {
      ++calls[index];
      jobs.run(seed * 100 + index, 0, slot);
    };
    Scheduler(slots).for_each(calls.size(), job, 1 + seed % 11);
    ASSERT_THAT(calls, ::testing::Each(1));
  }
}

}  // namespace
}  // namespace casemill::testing
