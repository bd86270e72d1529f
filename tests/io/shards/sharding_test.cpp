#include "io/shards/sharding.h"

#include <map>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

std::string warning_for_array(int first, int last, int count) {
  const std::map<std::string, std::string> variables{{"SLURM_ARRAY_TASK_ID", std::to_string(first)},
                                                     {"SLURM_ARRAY_TASK_MIN", std::to_string(first)},
                                                     {"SLURM_ARRAY_TASK_MAX", std::to_string(last)},
                                                     {"SLURM_ARRAY_TASK_COUNT", std::to_string(count)}};
  const auto environment = [&](const char* name) {
    return variables.contains(name) ? variables.at(name).c_str() : nullptr;
  };
  return io::parse_shard("auto", environment).warning;
}

TEST(ParseShard, WarnsOfAnArrayThatMayBePartOfAnEarlierOne) {
  EXPECT_THAT(warning_for_array(1, 1, 1), HasSubstr("among the 1 task of this job array"));
  EXPECT_THAT(warning_for_array(7, 8, 2), HasSubstr("among the 2 tasks"));
  EXPECT_THAT(warning_for_array(1, 5, 3), HasSubstr("among the 3 tasks"));
  EXPECT_EQ(warning_for_array(0, 15, 16), "");
  EXPECT_EQ(warning_for_array(1, 16, 16), "");
}

}  // namespace
}  // namespace casemill::testing
