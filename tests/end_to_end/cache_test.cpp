#include <fmt/format.h>

#include "tests/support/packages.h"

namespace casemill::testing {
namespace {

// gcc is wrapped, so that a test can change the compiler.
class Cache : public PackageWorkspace {
 protected:
  Cache() {
    write("d/1.in", "1\n");
    write("a.c", "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\\n\", N + M); }\n");
    write("inc/n.h", "#define N 1\n");
    set_compiler("");
  }

  void set_compiler(const std::string& flags) {
    rewrite("bin/gcc", "#!/bin/sh\nPATH=${PATH#*:} exec gcc " + flags + " \"$@\"\n");
    sh("chmod +x bin/gcc");
  }

  // Keeps the file's time stamp.
  void rewrite(const std::string& name, const std::string& text) {
    sh("touch -r " + name + " stamp");
    write(name, text);
    sh("touch -r stamp " + name);
  }

  ShellResult solve(const std::string& flags = "-DM=0", const std::string& more = "") {
    return sh(fmt::format(
        "PATH=$PWD/bin:$PATH casemill solve --stdout d -s a.c --compile-flags '-Iinc {}' {}", flags, more));
  }

  static ::testing::Matcher<ShellResult> compiles_to(int number) {
    return AllOf(prints(fmt::format("{}\n", number)), Not(succeeds_saying("cache")));
  }
  static ::testing::Matcher<ShellResult> restores_to(int number) {
    return AllOf(prints(fmt::format("{}\n", number)), succeeds_saying("the cache saved 1 step"));
  }
};

TEST_F(Cache, ABuildIsKeptUntilAnythingThatItReadsChanges) {
  EXPECT_THAT(solve(), compiles_to(1));
  EXPECT_THAT(solve(), restores_to(1));
  EXPECT_THAT(solve("-DM=0", "--no-cache"), compiles_to(1));
  rewrite("inc/n.h", "#define N 2\n");
  EXPECT_THAT(solve(), compiles_to(2));
  EXPECT_THAT(solve("-DM=1"), compiles_to(3));
  write("n.h", "#define N 4\n");  // It hides the other.
  EXPECT_THAT(solve(), compiles_to(4));
  rewrite("a.c", "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\\n\", N * M); }\n");
  set_compiler("-DM=2");
  EXPECT_THAT(solve(""), compiles_to(8));
  set_compiler("-DM=3");
  EXPECT_THAT(solve(""), compiles_to(12));
  EXPECT_THAT(solve(""), restores_to(12));
}

TEST_F(Cache, ABuildThatDependsOnWhatTheCompilerDoesNotListIsNotKept) {
  write("inc/n.h", "#if __has_include(\"local.h\")\n#define N 2\n#else\n#define N 1\n#endif\n");
  EXPECT_THAT(solve(), compiles_to(1));
  write("inc/local.h", "");
  EXPECT_THAT(solve(), compiles_to(2));
  write("inc/n.h", "extern int N;\n");
  for (const int number : {5, 6}) {
    write("more.c", fmt::format("int N = {};", number));
    EXPECT_THAT(solve("-DM=0 more.c"), compiles_to(number));
  }
}

TEST_F(Cache, ADamagedOrUnusableCacheCostsOnlyTime) {
  for (const char* const damage :
       {"truncate -s -1 $f", ": >$f", "printf x | dd of=$f bs=1 seek=40 conv=notrunc", "rm $f; mkdir $f",
        "rm -r ../cache; : >../cache"}) {
    EXPECT_THAT(solve(), prints("1\n"));
    sh(fmt::format("for f in ../cache/casemill/*; do {}; done", damage));
    EXPECT_THAT(solve(), compiles_to(1)) << damage;
  }
}

TEST_F(Cache, RunsMayShareItAndOneMayBeKilledWhileItWrites) {
  if (!can_trace()) GTEST_SKIP() << "needs strace";
  const std::string command = "casemill solve -q --stdout d -s a.c --compile-flags '-Iinc -DM=0'";
  // Naming an entry is the last step in writing it. The first entry is the program, and the second its
  // headers.
  for (const int entry : {1, 2}) {
    EXPECT_THAT(
        sh(fmt::format(
            "strace -o /dev/null -e trace=linkat -e inject=linkat:signal=KILL:when={} {} -j1; echo $?", entry,
            command)),
        prints("137\n"));
    EXPECT_THAT(sh(command), prints("1\n"));
    sh("rm -r ../cache");
  }
  EXPECT_THAT(sh(fmt::format("for i in 1 2 3 4; do {0} >$i & done; wait; cat 1 2 3 4; {0}", command)),
              prints(repeated("1\n", 5)));
}

TEST_F(Cache, GeneratedInputsAndValidationsAreKeptButVerdictsAreNot) {
  const auto generating = [&](int number) {
    polygon("p", {.tests = fmt::format(R"(<test method="generated" cmd="say {}"/>)", number)});
  };
  const auto input = [&] { return sh("casemill gen -f p -o out && cat out/tests/01"); };
  generating(2);
  EXPECT_THAT(input(), compiles_to(2));
  EXPECT_THAT(input(), restores_to(2));
  generating(3);
  EXPECT_THAT(input(), compiles_to(3));
  rewrite("p/files/say.sh", "echo 4$1\n");
  EXPECT_THAT(input(), compiles_to(43));

  EXPECT_THAT(sh("casemill validate p"), succeeds_saying("saved 1 step"));
  EXPECT_THAT(sh("mv p q; casemill validate q"), succeeds_saying("saved 2 steps"));
  rewrite("q/solutions/main.sh", "exit 1");
  EXPECT_THAT(sh("casemill verify q").out, HasSubstr("main.sh\tRTE"));
  rewrite("q/files/range.sh", "exit 3");
  for (int run = 0; run < 2; ++run) EXPECT_THAT(sh("casemill validate q"), fails(1, "rejects it"));
}

TEST_F(Cache, AGeneratorThatMayReadYourFilesIsRunEachTime) {
  polygon("p", {.tests = R"(<test method="generated" cmd="say"/>)"});
  write("p/files/say.sh", "cat " + path("number"));
  for (const char* const flag : {"--no-sandbox", "--allow number"}) {
    for (const int number : {1, 2}) {
      write("number", fmt::format("{}\n", number));
      EXPECT_THAT(sh(fmt::format("casemill gen -f p -o out {} && cat out/tests/01", flag)),
                  compiles_to(number));
    }
  }
}

TEST_F(Cache, APackagesBuildsAreFoundInAnArchiveAndFollowItsHeaders) {
  if (kIsSanitized) GTEST_SKIP() << "it compiles for some seconds";
  kattis("p");
  add_tests("p/data/secret", {3});
  write("p/include/cpp/n.h", "#define N 2\n");
  for (int copy = 0; copy < 4; ++copy)
    write(fmt::format("p/submissions/accepted/{}.cpp", copy),
          "#include <bits/stdc++.h>\n#include \"n.h\"\nint main() { std::cout << 3 * N; }\n");
  EXPECT_THAT(sh("casemill verify -j1 p"), succeeds());
  EXPECT_THAT(sh("zip -qr p.zip p; casemill verify p.zip"), succeeds_saying("saved 4 steps"));
  rewrite("p/include/cpp/n.h", "#define N 3\n");
  EXPECT_THAT(sh("casemill verify p --submissions 3.cpp"), reports("3.cpp\tWA"));
}

}  // namespace

}  // namespace casemill::testing
