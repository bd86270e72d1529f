// Large members of a zip are unpacked out of turn, and side by side.
#include <fmt/format.h>

#include <random>

#include "io/archive/archive.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using ::testing::ThrowsMessage;

class LargeZip : public Workspace {
 protected:
  struct Member {
    std::string name;
    std::string bytes;
  };

  std::string digits(std::size_t size) {
    std::string text(size, ' ');
    for (char& digit : text) digit = static_cast<char>('0' + random_() % 10);
    return text;
  }

  void pack(const std::vector<Member>& members) {
    std::string script = "import zipfile\nwith zipfile.ZipFile('a.zip', 'w', zipfile.ZIP_DEFLATED) as zip:\n";
    for (std::size_t index = 0; index < members.size(); ++index) {
      write(std::to_string(index), members[index].bytes);
      script += fmt::format("  zip.write('{}', '{}')\n", index, members[index].name);
    }
    write("pack.py", script);
    ASSERT_THAT(sh("python3 pack.py"), succeeds());
  }

  void unpack(const std::string& folder, io::UnpackLimits limits) {
    io::extract_archive(path("a.zip"), path(folder), limits);
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(LargeZip, GivesEveryByteOnAnyNumberOfThreads) {
  std::vector<Member> members{{"zeros", std::string(3 << 20, '0')}};
  for (const std::size_t size : {0, 16'383, 16'384, 262'143, 262'144, 262'145, 1 << 20})
    members.push_back({fmt::format("data/{}", size), digits(size)});
  pack(members);
  for (const int threads : {1, 3}) {
    const std::string folder = fmt::format("on-{}", threads);
    unpack(folder, {.threads = threads});
    for (const Member& member : members)
      EXPECT_TRUE(read(folder + '/' + member.name) == member.bytes) << member.name;
  }
}

TEST_F(LargeZip, KeepsTheLastMemberOfEachName) {
  const std::vector<Member> members{{"a", digits(90'000)}, {"b", digits(20'000)}, {"c", "first"},
                                    {"a", "second"},       {"b", digits(50'000)}, {"c", digits(20'000)}};
  pack(members);
  unpack("out", {.threads = 3});
  for (const Member& member : std::span(members).last(3))
    EXPECT_TRUE(read("out/" + member.name) == member.bytes) << member.name;
}

TEST_F(LargeZip, CountsAllMembersAgainstTheLimit) {
  pack({{"a", digits(600'000)}, {"b", digits(600'000)}});
  EXPECT_THAT(
      [&] {
        unpack("out", {1 << 20, 2});
      },
      ThrowsMessage<io::Error>(HasSubstr("past the limit of 1 MiB")));
}

}  // namespace
}  // namespace casemill::testing
