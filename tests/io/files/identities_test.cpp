#include <filesystem>
#include <random>

#include "io/base/paths.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using Identities = Workspace;

TEST_F(Identities, AFolderResolvedFromItsParentIsTheOneThatTheSystemFinds) {
  ASSERT_THAT(sh("mkdir -p a/a/b b/a; ln -s a/a l; ln -s .. a/l; ln -s $PWD/b/ a/a/l; ln -s ../l/l b/l; "
                 "ln -s l b/a/l"),
              succeeds());
  const std::array<std::string, 6> names{"a", "b", "l", "..", ".", ""};
  std::mt19937 random(1);
  io::PathIdentities identities;
  int compared = 0;
  for (int trial = 0; trial < 5'000; ++trial) {
    std::string folder = path(".");
    for (auto depth = random() % 7; depth > 0; --depth) folder += '/' + names[random() % names.size()];
    const std::string resolved = identities.real_folder(folder);  // Also for loops, where it must end.
    std::error_code leads_nowhere;
    const std::string expected = std::filesystem::canonical(folder, leads_nowhere);
    if (leads_nowhere) continue;
    ASSERT_EQ(resolved, expected) << folder;
    ++compared;
  }
  EXPECT_GT(compared, 1'000);
  EXPECT_EQ(identities.real_folder(path("l/new/er")), io::real_path(path("a/a")) + "/new/er");
}

}  // namespace
}  // namespace casemill::testing
