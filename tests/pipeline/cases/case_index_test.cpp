#include "pipeline/cases/case_index.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "pipeline/problem/problem.h"

namespace casemill::testing {
namespace {

// An input of several chunks, with each case also kept by itself. The parameter is its framing.
class CaseCutting : public ::testing::TestWithParam<std::string> {
 protected:
  static constexpr std::uint64_t kCases = 6000;

  CaseCutting() {
    for (std::uint64_t number = 1; number <= kCases; ++number)
      add_case(number == 2500 ? 60'000 : 1 + random_() % 20);
    file_ = io::File::in_memory(cut_naively({1, kCases}, as_written_), "input");
    index_.emplace(io::NamedPath{fmt::format("/proc/self/fd/{}", file_.descriptor()), "input"},
                   Reading{&problem_.layout});
  }

  static std::string cut_naively(CaseRange range, const std::vector<std::string>& cases) {
    std::string text = GetParam() == "'count'" ? fmt::format("{}\n", range.size()) : "";
    for (std::uint64_t number = range.first; number <= range.last; ++number) text += cases[number - 1];
    return GetParam() == "'zero'" ? text + "0\n" : text;
  }

  [[nodiscard]] std::string cut(CaseRange range, CaseFormat spelling) const {
    std::string text;
    index_->cut(range, spelling, [&](std::string_view piece) { text += piece; });
    return text;
  }

  std::vector<CaseRange> ranges_to_try() {
    std::vector<CaseRange> ranges{{1, kCases}, {1, 1}, {kCases, kCases}, {2500, 2500}, {2501, 2502}};
    while (ranges.size() < 20) {
      const std::uint64_t last = 1 + random_() % kCases;
      ranges.push_back({1 + random_() % last, last});
    }
    return ranges;
  }

  std::mt19937_64 random_{1};
  const Problem problem_ =
      parse_problem(fmt::format("[input]\ncases = {}\ncase = ['n', 'a[n]']", GetParam()), "test.toml");
  std::vector<std::string> as_written_;
  std::vector<std::string> strict_;
  io::File file_;
  std::optional<CaseIndex> index_;

 private:
  void add_case(std::uint64_t length) {
    std::string& loose = as_written_.emplace_back(std::to_string(length));
    std::string& strict = strict_.emplace_back(loose);
    for (std::uint64_t at = 0; at < length; ++at) {
      const std::string value = std::to_string(random_() % 4 == 0 ? 0 : random_() >> 8);
      loose.append(std::array{" ", "\t ", "\r\n"}[random_() % 3]).append(value);
      strict.append(at == 0 ? "\n" : " ").append(value);
    }
    loose += random_() % 2 == 0 ? "\n" : " \r\n\r\n";
    strict += '\n';
  }
};

TEST_P(CaseCutting, CutsAsTheCasesWerePutTogether) {
  ASSERT_EQ(index_->cases(), kCases);
  ASSERT_EQ(index_->can_cut(), problem_.layout.framing != Framing::kFixed);
  for (const CaseRange range : index_->can_cut() ? ranges_to_try() : std::vector<CaseRange>{{1, kCases}}) {
    SCOPED_TRACE(fmt::format("cases {} to {}", range.first, range.last));
    EXPECT_TRUE(cut(range, CaseFormat::kAsWritten) == cut_naively(range, as_written_));
    EXPECT_TRUE(cut(range, CaseFormat::kStrict) == cut_naively(range, strict_));
  }
  if (index_->can_cut()) return;
  EXPECT_TRUE(cut({5000, 5000}, CaseFormat::kStrict) ==
              cut_naively({1, kCases}, std::vector(kCases, strict_[4999])));
}

class CaseDividing : public CaseCutting {
 protected:
  // Each run ends at the boundary that is nearest to an equal share of what is left.
  [[nodiscard]] std::vector<CaseRange> divide_naively(CaseRange range, std::uint64_t parts) const {
    std::vector<std::int64_t> ends{0};
    for (const std::string& text : as_written_) ends.push_back(ends.back() + std::ssize(text));
    std::vector<CaseRange> runs;
    for (std::uint64_t first = range.first; first <= range.last; first = runs.back().last + 1) {
      const auto left = static_cast<std::int64_t>(parts - runs.size());
      const std::int64_t goal = ends[first - 1] + (ends[range.last] - ends[first - 1]) / left;
      std::uint64_t last = first;
      while (last < range.last && std::abs(ends[last + 1] - goal) <= std::abs(ends[last] - goal)) ++last;
      runs.push_back({first, last});
    }
    return runs;
  }
};

TEST_P(CaseDividing, GivesRunsOfAboutEqualSize) {
  for (const CaseRange range : ranges_to_try()) {
    const std::uint64_t parts = 1 + random_() % 9;
    EXPECT_EQ(index_->divide(range, parts), divide_naively(range, parts))
        << parts << " parts of cases " << range.first << " to " << range.last;
  }
  EXPECT_THAT(index_->divide({3, 2}, 4), ::testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Framings, CaseCutting, ::testing::Values("'count'", "'eof'", "'zero'", "6000"));
INSTANTIATE_TEST_SUITE_P(Framings, CaseDividing, ::testing::Values("'count'", "'eof'", "'zero'"));

}  // namespace
}  // namespace casemill::testing
