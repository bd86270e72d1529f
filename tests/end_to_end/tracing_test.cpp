// Naming the failing case, and --split.
#include <fmt/format.h>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

// Case k of the input is the number k.
class Tracing : public Workspace {
 protected:
  Tracing() {
    write("p.toml", "[input]\ncases = 'count'\ncase = ['k']\n");
    sh("mkdir d; { echo 200; seq 200; } > d/1.in");
  }

  // An awk program for one case `k`, which is the i-th of its input.
  void write_solution(const std::string& body) {
    write("s.awk", fmt::format("NR > 1 {{ k = $1; i = NR - 1; {} }}", body));
  }

  ShellResult check(const std::string& right, const std::string& wrong, const std::string& flags = "") {
    write_solution(right);
    sh("rm -rf f; awk -f s.awk d/1.in > d/1.ans");
    write_solution(wrong);
    return sh("casemill check -p p.toml d -s 'awk -f s.awk' --save-failures f " + flags);
  }

  std::string saved(int number) {
    return read(fmt::format("f/1-case{}.in", number)) + "=" + read(fmt::format("f/1-case{}.ans", number));
  }
};

const std::string kVaryingLines = "for (j = 0; j <= k % 3; j++) print k, j";

TEST_F(Tracing, AWrongAnswerOfOneLineOrWithLabels) {
  EXPECT_THAT(check("print k", "print k % 77 ? k : 0"),
              reports("d/1.in\tWA\tcase 77\texpected \"77\", found \"0\"; saved as f/1-case77.in\n"));
  EXPECT_EQ(saved(77), "1\n77\n=77\n");
  EXPECT_THAT(check("print k", "print k; if (k == 77) print 0"), reports("\tWA\tcase 77\t"));
  const std::string label = "print \"Case #\" i \":\"; ";
  EXPECT_THAT(check(label + kVaryingLines, label + "if (k == 76) k = 0; " + kVaryingLines),
              reports("\tWA\tcase 76\t"));
  EXPECT_EQ(saved(76), "1\n76\n=Case #1:\n76 0\n76 1\n");
}

TEST_F(Tracing, AnswersOfVaryingLengthAreBisected) {
  for (const std::string fault : {"if (k == 77) k = 1; ", "if (k >= 77) k += 3; ",
                                  "if (k == 77) { print k, 0; next } ", "if (k % 77 == 0) print 0; "}) {
    EXPECT_THAT(check(kVaryingLines, fault + kVaryingLines), reports("\tWA\tcase 77\t")) << fault;
    EXPECT_EQ(saved(77), "1\n77\n=77 0\n77 1\n77 2\n") << fault;
  }
}

TEST_F(Tracing, ACrashOrTimeOutWhoseOutputIsLost) {
  EXPECT_THAT(check("print k", "if (k == 133) exit 9"), reports("\tRTE\tcase 133\texit status 9"));
  EXPECT_EQ(saved(133), "1\n133\n=133\n");
  EXPECT_THAT(check("print k", "print k; while (k == 199) {}", "--time-limit 0.1"),
              reports("\tTLE\tcase 199\t"));
  write_solution("if (k == 5) exit 9");
  EXPECT_THAT(sh("rm d/1.ans; casemill solve -p p.toml d -s 'awk -f s.awk'"),
              fails(1, "d/1.in: error: RTE in case 5"));
}

TEST_F(Tracing, StateThatLeaksBetweenCasesIsSaidAndItsShortestRunSaved) {
  const std::string leak = "if (k == 96) dirty = 1; ";
  EXPECT_THAT(check("print k", leak + "print dirty && k == 99 ? 0 : k"),
              reports("\tcase 99\texpected \"99\", found \"0\"; passes alone; state leaks between cases"));
  EXPECT_EQ(saved(99), "4\n96\n97\n98\n99\n=96\n97\n98\n99\n");
  EXPECT_THAT(check(kVaryingLines, leak + "if (dirty && k == 97) k = 4; " + kVaryingLines),
              reports("passes alone; state leaks between cases: cases 96 to 97"));
  EXPECT_THAT(check("print k", leak + "if (dirty && k == 150) exit 1; print k"),
              reports("RTE\tcase 150\texit status 1; passes alone"));
}

TEST_F(Tracing, ACheckersRejectionIsBisected) {
  EXPECT_THAT(
      check("print k; print k", "print k; print k == 40 ? 0 : k", "--checker 'bash -c \"cmp -s $1 $2\"'"),
      reports("\tWA\tcase 40\t"));
}

TEST_F(Tracing, TheBuiltInSolverStandsInForMissingAnswers) {
  write("naive.py", "while n := int(input()):\n    heaps = input()\n    print(1 if n == 1 else 0)");
  write("g/1.in", "1\n5\n2\n4 4\n2\n1 2\n1\n1\n0\n");
  EXPECT_THAT(sh("casemill check -p poj-2975 -s naive.py g --save-failures f"),
              reports("g/1.in\tWA\tcase 3\texpected \"1\", found \"0\""));
  EXPECT_EQ(saved(3), "2\n1 2\n0\n=1\n");
  EXPECT_THAT(files_in("g"), ElementsAre("1.in"));
}

TEST_F(Tracing, TheSameCaseIsNamedForAnyNumberOfJobs) {
  // Longer inputs do not always fail here, so where the search looks decides what it finds.
  const std::string erratic = "print k; last = k } END { if (last % 7 > 2) exit 9";
  const ShellResult alone = check("print k", erratic, "-j1");
  EXPECT_THAT(alone, reports("\tRTE\tcase "));
  for (const std::string jobs : {"-j2", "-j3", "-j8"})
    EXPECT_EQ(check("print k", erratic, jobs).out, alone.out) << jobs;
}

TEST_F(Tracing, APartThatIsStarvedOfACoreIsRunAgain) {
  // The first part to reach case 7 works a little and then gets no further, as on a crowded machine.
  write("work.py", "import time\nwhile time.process_time() < 0.02: pass");
  const std::string starved = R"(if (k != 7) next
    if (cases < 200 && system("mkdir starved 2>/dev/null") == 0) system("python3 work.py; sleep 100")
    exit 9 } NR == 1 { cases = $1)";
  EXPECT_THAT(check("print k", starved, "--allow . -j16 --time-limit 0.5"), reports("\tRTE\tcase 7\t"));
  EXPECT_THAT(sh("test -d starved"), succeeds());
}

TEST_F(Tracing, TheBudgetBoundsHowOftenTheSolutionIsRunAgain) {
  const std::string crash = "if (i == 1) print k >> \"starts\"; if (k == 133) exit 9";
  EXPECT_THAT(check("print k", crash, "--allow . --trace-budget 0"), reports("\tRTE\t-\t"));
  EXPECT_EQ(read("starts"), "1\n");
  write("starts", "");
  EXPECT_THAT(
      check("print k", crash, "--allow . --trace-budget 3"),
      AllOf(reports("\tRTE\t-\t"), fails(1, "tracing stopped after 3 parts"), fails(1, "nothing is saved")));
  EXPECT_EQ(std::ranges::count(read("starts"), '\n'), 4);
  EXPECT_THAT(check("print k", "print k == 77 ? 0 : k", "--trace-budget 0"), reports("\tWA\tcase 77\t"));
}

TEST_F(Tracing, OnlyWhatWasSavedEarlierIsLeftOutOfTheInputs) {
  for (const std::string name : {"a/edge", "a/edge-cases", "b/edge-case1"}) {
    write("g/" + name + ".in", kTwoCases);
    write("g/" + name + ".ans", "1\n7\n");
  }
  const auto all_three_fail = fails(1, "0 of 3 files passed");
  EXPECT_THAT(sh("casemill check -p ninja8 g --save-failures ."),
              AllOf(all_three_fail, Not(fails(1, "skipped"))));
  const std::string among_the_data = "casemill check -p ninja8 g --save-failures g/failed";
  EXPECT_THAT(sh(among_the_data), all_three_fail);
  EXPECT_THAT(sh(among_the_data),
              AllOf(all_three_fail, fails(1, "skipped 3 cases that --save-failures wrote")));
}

TEST_F(Tracing, FailuresOfInputsWithOneNameAreSavedApart) {
  write("sample/1.in", "1\n1\n5\n");
  write("secret/1.in", "1\n1\n6\n");
  EXPECT_THAT(sh("casemill check -p ninja8 -s 'echo 0' sample secret --save-failures f"), reports("\tWA\t"));
  EXPECT_EQ(read("f/1-case1.in"), "1\n1\n5\n");
  EXPECT_EQ(read("f/secret-1-case1.in"), "1\n1\n6\n");
}

TEST_F(Tracing, ASavedCaseIsTheSameWithAndWithoutASolution) {
  write("g/1.in", "2\r\n2  2 3 \r\n2\r\n5\t5");
  write("g/1.ans", "1\n7\n");
  EXPECT_THAT(sh("casemill check -p ninja8 g --save-failures without"), reports("\tcase 2\t"));
  write("g/1.ans", kTwoAnswers);
  EXPECT_THAT(sh("casemill check -p ninja8 g --save-failures with -s 'echo 1 7'"), reports("\tcase 2\t"));
  EXPECT_EQ(read("with/1-case2.in"), "1\n2\n5 5\n");
  EXPECT_THAT(sh("diff -r with without"), prints(""));
}

TEST_F(Tracing, ACaseThatFailsOnlyByItsSpacingIsSavedAsWritten) {
  write("d/1.in", "3\n1\n2 \n3\n");
  EXPECT_THAT(check("print k", "print / $/ ? 0 : k"), reports("it passes in the strict form"));
  EXPECT_EQ(saved(2), "1\n2 \n=2\n");
}

TEST_F(Tracing, SplitGivesTheBytesOfTheWholeRun) {
  for (const std::string& body : {kVaryingLines, "print \"Case #\" i \": \" k; " + kVaryingLines,
                                  std::string("printf \"Case %d: %d\\n\\n\", i, k")}) {
    write_solution("if (i == 1) print k >> \"starts\"; " + body);
    EXPECT_THAT(sh("rm -f starts; casemill solve -p p.toml -s 'awk -f s.awk' --allow . --split -j3 --stdout "
                   "d > split "
                   "&& awk -f s.awk d/1.in | cmp - split"),
                succeeds());
    EXPECT_GE(std::ranges::count(read("starts"), '\n'), 7);
  }
}

TEST_F(Tracing, SplitRunsAFileWholeWhenItsCasesAreNotIndependent) {
  write_solution("if (i > 1) print \"\"; print k");
  EXPECT_THAT(
      sh("casemill solve -p p.toml -s 'awk -f s.awk' --split d && awk -f s.awk d/1.in | cmp - d/1.ans"),
      succeeds_saying("d/1.in: run unsplit"));
}

TEST_F(Tracing, AVerdictOnTimeComesFromTheWholeRun) {
  write("slow.c",
        "#include <stdio.h>\n#include <time.h>\n"
        "int main() { int n; scanf(\"%d\", &n); while (clock() < n * CLOCKS_PER_SEC / 500); }");
  EXPECT_THAT(sh("casemill solve -p p.toml -s slow.c --split -j2 --time-limit 0.2 d"), fails(1, "TLE"));
}

}  // namespace
}  // namespace casemill::testing
