#include "pipeline/cases/flat_cases.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "pipeline/problem/problem.h"

namespace casemill::testing {
namespace {

// Cases of a value, a length and a list. Any token may start a trail, and small ones pass for lengths.
TEST(SpeculativeCases, GiveOnlyTrueCasesFromATrueStartAndSoonMeetThem) {
  const Problem problem = parse_problem("[input]\ncases = 'eof'\ncase = ['k', 'n', 'a[n]']", "test.toml");
  std::mt19937 random(1);
  for (const std::uint32_t largest_value : {3, 20, 60}) {
    std::vector<std::uint32_t> numbers;
    std::vector<solvers::Slice> lists;
    while (lists.size() < 5000) {
      const auto length = static_cast<std::uint32_t>(random() % 12);
      numbers.insert(numbers.end(), {7, length});
      lists.push_back({static_cast<std::uint32_t>(numbers.size()), length});
      for (std::uint32_t place = 0; place < length; ++place)
        numbers.push_back(static_cast<std::uint32_t>(random() % largest_value));
    }
    io::Tokens tokens;
    tokens.read(fmt::format("{}\n", fmt::join(numbers, " ")), io::available_kernels().front());
    SpeculativeCases trails;
    trails.guess(problem.layout, tokens);

    std::size_t known = 0;
    for (std::size_t next = 0; next < lists.size();) {
      const std::span<const solvers::Slice> trail = trails.from(lists[next].first);
      if (trail.empty()) ++next;
      for (const solvers::Slice list : trail) {
        ASSERT_LT(next, lists.size());
        ASSERT_EQ(list.first, lists[next].first);
        ASSERT_EQ(list.size, lists[next++].size);
      }
      known += trail.size();
    }
    EXPECT_GT(known, lists.size() * 9 / 10) << largest_value;
    trails.clear();
    EXPECT_TRUE(trails.from(lists[100].first).empty());
  }
}

}  // namespace
}  // namespace casemill::testing
