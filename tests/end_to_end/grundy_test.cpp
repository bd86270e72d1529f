// Inventing a game at the terminal: `grundy`, and how the other commands meet a bad rule.
#include <fmt/format.h>

#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

class Grundy : public Workspace {
 protected:
  void write_game(const std::string& game) const {
    write("p.toml",
          "[input]\ncases = 'count'\ncase = ['k m s[m]', 'n a[n]']\n[limits]\ncases = [1, 9]\nk = [1, 9]\n"
          "m = [1, 3]\ns = [1, 9]\nn = [1, 9]\na = [0, 99]\n[answer]\nwin = 'W'\nlose = 'L'\n[game]\n" +
              game);
  }
};

TEST_F(Grundy, PrintsTheTableAndSaysWhetherItsPeriodIsProved) {
  write_game("heaps = 'a'\nmoves = ['x - t for t in s', 'x - k']");
  const ShellResult proved = sh("casemill grundy -p p.toml --upto 7 --with s=1,3 --with k=4");
  EXPECT_THAT(proved, prints("0\t0\n1\t1\n2\t0\n3\t1\n4\t2\n5\t3\n6\t2\n7\t0\n"));
  EXPECT_EQ(proved.err, "Losing: 0, 2, 7.\nPeriod 7, from 0 on: proved.\n");
  write_game("heaps = 'a'\nmoves = ['x - 1', '0 if x == 100']");
  EXPECT_THAT(sh("casemill grundy -p p.toml --upto 50"),
              succeeds_saying("Period 2, from 0 on: only seen, not proved."));
  EXPECT_THAT(sh("casemill grundy -p towers --upto 9 | head -n 4"),
              AllOf(prints("0\t-\n1\t0\n2\t1\n3\t1\n"), succeeds_saying("No period is seen.")));
}

TEST_F(Grundy, ChecksAFormulaOnTheWholeTableAndNeverCallsItProved) {
  write_game("heaps = 'a'\nmoves = ['x - 1']\ngrundy = 'x % 2 if bit_length(x) < 13 else 1'");
  EXPECT_THAT(sh("casemill grundy -p p.toml --upto 4095"),
              AllOf(succeeds_saying("checked against the moves on all 4096"), fails(0, "not proved")));
  EXPECT_THAT(sh("casemill grundy -p p.toml --upto 4096"),
              fails(1, "the formula gives 1 for the piece 4096, but the moves give 0"));
}

TEST_F(Grundy, NoCommandTrustsAFormulaOverTheMoves) {
  write_game(
      "heaps = 'a'\nmoves = ['x - t for t in range(1, k + 1)']\ngrundy = 'x % (k + 1) if x < 90 else 0'");
  write("d/1.in", "1\n9 1 1\n1 95\n");
  write("d/1.ans", "L\n");
  for (const std::string command : {"solve --stdout d", "check d", "validate d", "explain d/1.in", "gen -o e",
                                    "grundy --upto 5 --with k=9", "stress -s 'echo L'"}) {
    const ShellResult result = sh(fmt::format("casemill {} -p p.toml", command));
    EXPECT_NE(result.status, 0) << command;
    EXPECT_THAT(result.out + result.err, HasSubstr("the formula gives 0 for the piece 9")) << command;
  }
}

TEST_F(Grundy, PiecesBeyondTheBudgetOfTheFormulasCheckAreNamed) {
  write_game("heaps = 'a'\nmoves = ['t for t in range(x)']\ngrundy = 'x'");
  for (const std::string command : {"solve", "explain"}) {
    EXPECT_THAT(sh("echo 1 1 1 1 1 123456789012 | casemill " + command + " -p p.toml"),
                succeeds_saying("up to 123456789012, were beyond the budget"));
    EXPECT_THAT(sh("echo 1 1 1 1 1 1234 | casemill " + command + " -p p.toml").err, Not(HasSubstr("budget")));
  }
}

TEST_F(Grundy, MarksPiecesWithNoValueAndFindsNoPeriodAmongThem) {
  write_game("heaps = 'a'\nmoves = ['x - s[x]']");
  const ShellResult result = sh("casemill grundy -p p.toml --upto 5 --with s=1,1");
  EXPECT_THAT(result, prints("0\t0\n1\t1\n2\t-\n3\t-\n4\t-\n5\t-\n"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("at the piece 2, the move"), HasSubstr("No period is seen.")));
}

TEST_F(Grundy, DrawsAHeatMapForTwoNumbersWithUsersTextAsText) {
  write_game("piece = 'x y'\nheaps = '(k, n)'\nmoves = ['(x - 1, y)', '(x, y - 1)', '(x - 1, y - 1)']");
  const ShellResult result =
      sh("cp p.toml '<b>.toml'; casemill grundy -p '<b>.toml' --upto 1 --report r.html");
  EXPECT_THAT(result, prints("0\t0\t0\n0\t1\t1\n1\t0\t1\n1\t1\t2\n"));
  EXPECT_EQ(result.err, "Losing: (0, 0).\n");
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("<title>1, 1: 2</title></rect>"), HasSubstr("&lt;b&gt;"),
                                    Not(HasSubstr("<b>"))));
}

TEST_F(Grundy, RefusesWhatItCannotTabulate) {
  write_game("heaps = 'a'\nrule = 'range'\nmax = 'k'");
  const auto with = [&](const std::string& flags) { return sh("casemill grundy -p p.toml " + flags); };
  EXPECT_THAT(with("--upto 3"), fails(2, "give it with --with k=VALUE"));
  EXPECT_THAT(with("--upto 3 --with K=2"), fails(2, R"(did you mean "k"?)"));
  EXPECT_THAT(with("--upto 3 --with k=1,2"), fails(2, "--with k=1,2: "));
  EXPECT_THAT(with("--upto 3 --with k=2 --with k=3"), fails(2, "twice"));
  EXPECT_THAT(with("--upto 3 --with k=0"), fails(1, "is above the most"));
  EXPECT_THAT(with("--upto 18446744073709551615 --with k=2"), fails(2, "more than 16777216 pieces"));
  EXPECT_THAT(with("--with k=2"), fails(2, "--upto is required"));
  EXPECT_THAT(sh("casemill grundy -p hdu-3094 --upto 3"), fails(2, "has a table"));
}

TEST_F(Grundy, GenDoesNotHideAFaultOfTheRulesByDrawingAgain) {
  write_game("heaps = 'a'\nmoves = ['x - 1', 'x + 1 if x == 90']");
  EXPECT_THAT(sh("casemill gen -p p.toml -o d"), fails(2, "can reach itself"));
  EXPECT_THAT(sh("casemill grundy -p p.toml --upto 99"), fails(1, "can reach itself"));
}

TEST_F(Grundy, APiecePastTheLimitOnWorkFailsItsFileWithStatusTwo) {
  if (kIsSanitized) GTEST_SKIP() << "reaching the limit takes minutes under a sanitizer";
  write_game("heaps = 'a'\nmoves = ['x + 1']");
  EXPECT_THAT(sh("echo 1 1 1 1 1 5 | casemill solve -p p.toml"),
              fails(2, "case 1: the piece 5 is out of reach"));
}

TEST_F(Grundy, ProblemsCanBeSearchedByNameTitleAndRule) {
  EXPECT_THAT(sh("casemill problems --search WYTHOFF").out,
              AllOf(HasSubstr("hdu-1527 "), Not(HasSubstr("ninja8"))));
  EXPECT_THAT(sh("casemill problems --search hackenbush").out, HasSubstr("atcoder-agc017-d "));
  EXPECT_THAT(sh("casemill problems --search qqq"), fails(2, "no built-in problem"));
}

}  // namespace
}  // namespace casemill::testing
