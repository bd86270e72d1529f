#include "pipeline/trace/tracer.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>
#include <set>

namespace casemill::testing {
namespace {

using Kind = Trace::Kind;

// A solution that fails on any input that holds the whole of one of some ranges.
struct FaultySolution {
  std::uint64_t cases = 0;
  std::vector<CaseRange> faults;
  std::set<CaseRange> asked;

  [[nodiscard]] bool fails(CaseRange input) const {
    return std::ranges::any_of(
        faults, [&](CaseRange fault) { return input.first <= fault.first && fault.last <= input.last; });
  }

  [[nodiscard]] CaseRange search_linearly() const {
    CaseRange range{1, 1};
    while (!fails(range)) ++range.last;
    for (range.first = range.last; !fails(range);) --range.first;
    return range;
  }

  Trace trace(TraceRequest request = {}) {
    asked.clear();
    request.cases = cases;
    request.fails = [&](CaseRange range) {
      EXPECT_TRUE(1 <= range.first && range.first <= range.last && range.last <= cases);
      EXPECT_TRUE(asked.insert(range).second) << "asked twice";
      return fails(range);
    };
    return trace_failure(request);
  }
};

TEST(TraceFailure, MatchesALinearSearchWithOrWithoutAHint) {
  for (std::uint64_t seed = 0; seed < 3'000; ++seed) {
    std::mt19937_64 random(seed);
    FaultySolution solution{1 + random() % 70};
    for (std::uint64_t left = 1 + random() % 3; left > 0; --left) {
      const std::uint64_t last = 1 + random() % solution.cases;
      solution.faults.push_back({random() % 2 == 0 ? last : 1 + random() % last, last});
    }
    const CaseRange expected = solution.search_linearly();
    // Output that was lost in a crash makes the suspect too early.
    for (const TraceRequest& hint : {TraceRequest{}, TraceRequest{.suspect = 1 + random() % expected.last},
                                     TraceRequest{.suspect = expected.last, .suspect_is_first = true}}) {
      const Trace trace = solution.trace(hint);
      ASSERT_EQ(trace.range, expected) << "seed " << seed;
      ASSERT_EQ(trace.kind, expected.size() == 1 ? Kind::kFailsAlone : Kind::kFailsAfterOthers);
      ASSERT_LE(solution.asked.size(), (expected.size() == 1 ? 1 : 3) * std::bit_width(solution.cases) + 3);
    }
  }
}

TEST(TraceFailure, TheDefaultBudgetCoversABillionCases) {
  FaultySolution solution{1'000'000'000, {{2, 999'999'999}}};
  EXPECT_EQ(solution.trace().range, solution.faults[0]);
}

TEST(TraceFailure, ASmallBudgetIsKeptAndNeverNamesAWrongCase) {
  FaultySolution solution{1000, {{300, 700}}};
  solution.trace();
  const std::uint64_t needed = solution.asked.size();
  for (std::uint64_t budget = 0; budget < needed; ++budget) {
    const Trace trace = solution.trace({.budget = budget});
    EXPECT_EQ(trace.kind, Kind::kOutOfBudget);
    EXPECT_EQ(solution.asked.size(), budget);
    EXPECT_EQ(trace.range.value_or(CaseRange{700, 700}).last, 700);
  }
  EXPECT_EQ(solution.trace({.budget = needed}).kind, Kind::kFailsAfterOthers);
  EXPECT_EQ(solution.trace({.suspect = 700, .suspect_is_first = true, .budget = 0}).range,
            (CaseRange{700, 700}));
  EXPECT_EQ(solution.trace({.suspect = 650, .budget = 0}).range, std::nullopt);
}

TEST(TraceFailure, StopsAtTheFirstPartThatCannotBeJudged) {
  int calls = 0;
  const Trace trace = trace_failure(
      {.cases = 100, .fails = [&](CaseRange) { return ++calls < 3 ? std::optional(false) : std::nullopt; }});
  EXPECT_EQ(trace.kind, Kind::kUndecided);
  EXPECT_EQ(trace.range, std::nullopt);
  EXPECT_EQ(calls, 3);
}

TEST(TraceFailure, AFailureThatDoesNotRecurBlamesOnlyACaseThatTheOutputShowed) {
  FaultySolution solution{100};
  EXPECT_EQ(solution.trace().kind, Kind::kNotReproduced);
  EXPECT_EQ(solution.trace().range, std::nullopt);
  EXPECT_EQ(solution.trace({.suspect = 40, .suspect_is_first = true}).range, (CaseRange{40, 40}));
}

}  // namespace
}  // namespace casemill::testing
