#include "io/cache/cache.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using CacheEntries = Workspace;

io::Digest key(const std::string& name) { return io::Hasher().add(name).digest(); }

TEST(Hasher, IsSha256AndKeepsTextsApart) {
  EXPECT_EQ(io::Hasher().add_bytes("abc").digest(),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_NE(io::Hasher().add("a").add("bc").digest(), io::Hasher().add("ab").add("c").digest());
}

TEST_F(CacheEntries, RestoreTheirFilesAndAnswerOnlyToTheirOwnKeys) {
  write("from/a/b", std::string(100'000, 'x'));
  write("from/run", "echo ran");
  sh("chmod +x from/run");
  io::Cache cache(path("c"), 1 << 20);
  cache.store(key("one"), io::items_in(path("from")));
  ASSERT_TRUE(cache.fetch(key("one"), path("to")));
  EXPECT_THAT(sh("diff -r from to && to/run && stat -c %a c"), prints("ran\n700\n"));
  sh("cp c/" + key("one") + " c/" + key("two"));
  EXPECT_FALSE(cache.fetch(key("two"), path("other")));
}

TEST_F(CacheEntries, ThatWereUsedLeastRecentlyGoFirst) {
  constexpr std::uint64_t kRoomForFour = 128 << 10;
  io::Cache cache(path("c"), kRoomForFour);
  for (const std::string name : {"1", "2", "3", "4"}) {
    cache.store(key(name));
    sh("touch -d @" + name + " c/" + key(name));
  }
  EXPECT_TRUE(cache.fetch(key("1")));
  io::Cache(path("c"), kRoomForFour).store(key("5"));
  for (const std::string name : {"1", "2", "3", "4", "5"})
    EXPECT_EQ(cache.fetch(key(name)), name != "2") << name;
}

}  // namespace

}  // namespace casemill::testing
