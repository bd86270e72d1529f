#include "pipeline/split/number_suspects.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace casemill::testing {
namespace {

class SuspectAnswers : public ::testing::Test {
 protected:
  SuspectAnswers() { suspects_.trust(io::File::in_memory("700\n", "trusted")); }

  // Each as "FIRST-LAST:its bytes".
  std::string find(const std::string& output, std::uint64_t cases) {
    std::string found;
    for (const auto& [range, bytes] : suspects_.find(io::File::in_memory(output, "output"), cases))
      found += fmt::format("{}-{}:{}", range.first, range.last,
                           output.substr(bytes.begin, bytes.end - bytes.begin));
    return found;
  }

 private:
  NumberSuspects suspects_;
};

TEST_F(SuspectAnswers, ALineThatHoldsItsPlaceIsSuspectEveryTime) {
  EXPECT_EQ(find("3\n1\n2\n", 3), "");
  for (int time = 0; time < 2; ++time) EXPECT_EQ(find("9\n8 2 8\n9\n", 3), "2-2:8 2 8\n");
  EXPECT_EQ(find("9\n7.2\n9\n", 3), "");
}

TEST_F(SuspectAnswers, ANewShapeWithASmallNumberIsSuspectOnce) {
  EXPECT_EQ(find("9\n9\nindex 2\n", 3), "3-3:index 2\n");
  EXPECT_EQ(find("9\nindex 1\ncosts 4\n", 3), "");
}

TEST_F(SuspectAnswers, OnlyALabelThatEveryCaseHasIsAboveSuspicion) {
  EXPECT_EQ(find("Case #1: 9\nCase #2: 9\n", 2), "");
  EXPECT_EQ(find("Case #1:\n9\nCase #2:\n2\n", 2), "2-2:Case #2:\n2\n");
  EXPECT_EQ(find("9\nCase 50: 9\n", 2), "2-2:Case 50: 9\n");
}

TEST_F(SuspectAnswers, TheWholePartIsSuspectIfItsCasesAreManyOrCannotBeToldApart) {
  EXPECT_EQ(find("1\n2\n3\n4\n5\n9\n", 6), "1-6:1\n2\n3\n4\n5\n9\n");
  EXPECT_EQ(find("9\n9\ntest 2\n", 2), "1-2:9\n9\ntest 2\n");
}

}  // namespace
}  // namespace casemill::testing
