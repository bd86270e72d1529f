#include <unistd.h>

#include "io/base/machine.h"
#include "io/base/owner_stamp.h"
#include "io/base/staged_output.h"
#include "io/text/chunk_reader.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using Files = Workspace;

TEST_F(Files, AStagedOutputIsWholeOrAbsentByEitherMeans) {
  for (const bool may_be_unnamed : {true, false}) {
    const std::string folder = may_be_unnamed ? "nameless" : "named";
    const auto stage = [&](std::string_view bytes) {
      auto output = std::make_unique<io::StagedOutput>(
          path(folder + "/x"), io::StagedOutput::Options{.durable = true, .may_be_unnamed = may_be_unnamed});
      output->append(bytes);
      return output;
    };
    stage("dropped");
    EXPECT_THAT(files_in(folder), IsEmpty());
    EXPECT_TRUE(stage("first")->commit_if_absent());
    EXPECT_FALSE(stage("second")->commit_if_absent());
    EXPECT_EQ(read(folder + "/x"), "first");
    sh("chmod 640 " + folder + "/x");
    stage("third")->commit();
    EXPECT_THAT(sh("cd " + folder + "; ls -A; cat x; stat -c ' %a' x"), prints("x\nthird 640\n"));
  }
}

TEST_F(Files, OnlyAbandonedStagingFilesAreSweptAway) {
  io::StagedOutput living(path("out/x"), {.may_be_unnamed = false});
  // No process has an ID above 2^22.
  const std::string& stamp = io::owner_stamp();
  write("out/.casemill-" + stamp.substr(0, stamp.find('-')) + "-4194305-1.tmp", "left by a killed run");
  write("out/.casemill-1.tmp", "has no owner's stamp");
  write("out/.other.tmp", "not ours");
  io::remove_abandoned_outputs(path("out"));
  living.commit();
  EXPECT_THAT(files_in("out"), ElementsAre(".casemill-1.tmp", ".other.tmp", "x"));
}

TEST_F(Files, ATruncatedMappingReadsAsZerosAndIsReported) {
  write("big", repeated("1 ", 100'000));
  io::ChunkReader reader(io::File::open(path("big")), {});
  io::TextChunk chunk;
  reader.next(chunk, 150'000);
  ASSERT_EQ(::truncate(path("big").c_str(), 10), 0);
  EXPECT_EQ(chunk.text[100'000], '\0');
  EXPECT_TRUE(chunk.window->is_damaged());
  EXPECT_THROW(reader.expect_unchanged(), io::Error);
}

TEST_F(Files, TheTightestCgroupQuotaCounts) {
  write("v2/a/cpu.max", "250000 100000\n");
  write("v2/a/b/cpu.max", "max 100000\n");
  write("v1/cpu/c/cpu.cfs_quota_us", "50000\n");
  write("v1/cpu/c/cpu.cfs_period_us", "100000\n");
  write("v1/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(io::cgroup_cores("0::/a/b\n", path("v2")), 3);
  EXPECT_EQ(io::cgroup_cores("0::/\n", path("v2")), std::nullopt);
  EXPECT_EQ(io::cgroup_cores("3:cpuset:/x\n2:cpu,cpuacct:/c\n", path("v1")), 1);
}

}  // namespace
}  // namespace casemill::testing
