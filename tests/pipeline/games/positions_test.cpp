// What a position is and what it prints: heaps from expressions, queries, `each`, `wins` and placeholders.
#include <fmt/format.h>

#include <random>

#include "tests/support/game_tree.h"
#include "tests/support/in_process.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

const std::string kValueAsAnswer = "win = '{grundy}'\nlose = '0'";

// The same however the input is cut.
std::string solved(const Problem& problem, const std::string& input) {
  std::string whole = solve_text(problem, input);
  for (const std::size_t chunk : {1, 9})
    EXPECT_EQ(solve_text(problem, input, {.chunk = chunk, .jobs = 3}), whole);
  return whole;
}

TEST(Positions, HeapsFromAnExpressionMatchTheGameTreeUnderEveryRule) {
  std::mt19937_64 random(1);
  for (const RuleByDefinition& rule : rules_by_definition()) {
    GameTree tree(sum_of_heaps(rule.moves));
    std::string input;
    std::string expected;
    for (int cases = 0; cases < 40; ++cases) {
      Numbers gaps(random() % 4);
      input += std::to_string(gaps.size());
      for (std::uint64_t& gap : gaps) {
        const auto left = static_cast<std::int64_t>(random() % 9) - 4;
        gap = 1 + random() % 6;
        input += fmt::format(" {} {}\n", left,
                             left + static_cast<std::int64_t>(gap + 1) * (random() % 2 == 0 ? 1 : -1));
      }
      input += '\n';
      expected += fmt::format("{}\n", tree.value(gaps));
    }
    const Problem problem = game_problem(
        "cases = 'eof'\ncase = ['n', {repeat = 'n', lines = ['p q']}]\n[limits]\np = [-99, 99]\n"
        "q = [-99, 99]",
        rule.toml + "\nheaps = '[abs(b - w) - 1 for b, w in zip(p, q)]'", kValueAsAnswer);
    EXPECT_EQ(solved(problem, input), expected) << rule.toml;
  }
}

TEST(Positions, KeptCasesGiveWhatStreamedOnesDoUnderEveryView) {
  const std::string input = "3 3 1 4 9 4 2 3 5 8 2 1 7";
  for (const std::string game :
       {"rule = 'nim'\nplay = 'misere'", "rule = 'nim'\nview = 'coins'\nplay = 'misere'",
        "rule = 'range'\nmax = 'n'\nview = 'stairs'",
        "rule = 'subtract'\nset = 'a'\nview = 'strip'\nfirst = 0",
        "rule = 'towers'\nview = 'copies'\ncopies = 'n'"}) {
    const Problem kept = list_problem(game, "win = '{\"W\"}'\nlose = 'L'");
    ASSERT_FALSE(kept.game->is_streamed());
    EXPECT_EQ(solved(kept, input), solved(list_problem(game), input)) << game;
    EXPECT_EQ(explain_text(kept, input), explain_text(list_problem(game), input)) << game;
  }
}

TEST(Positions, AStripMayStartAtAnySquare) {
  GameTree tree(coins_on_a_strip(rules_by_definition()[0].moves));
  const Problem problem = list_problem("rule = 'nim'\nview = 'strip'\nfirst = 0", kValueAsAnswer);
  EXPECT_EQ(solved(problem, "2 3 0 4 7 1 5"),
            fmt::format("{}\n{}\n", tree.value({1, 5, 8}), tree.value({6})));
  EXPECT_THAT(solved(list_problem("rule = 'nim'\nview = 'strip'\nfirst = 3"), "1 2 5 2"),
              HasSubstr("square 2, but squares count from 3"));
}

TEST(Positions, EachQueryIsAPositionWithItsCasesAndItsOwnParameters) {
  const Problem problem = game_problem(
      "header = ['w:word k s[k]']\ncases = 'eof'\n"
      "case = ['d', {until = 'zero', query = true, lines = ['n a[n]', 'e']}]",
      "rule = 'subtract'\nset = [9, 's', 'd', 'e']\nheaps = 'a'",
      "win = '{grundy}'\nlose = '{w}'\njoin = ' '");
  std::mt19937_64 random(1);
  std::string input = "lost 2 4 6\n";
  std::string expected;
  for (int cases = 0; cases < 30; ++cases) {
    const std::uint64_t of_case = 1 + random() % 5;
    input += fmt::format("{}\n", of_case);
    std::vector<std::string> answers(random() % 4);
    for (std::string& answer : answers) {
      const Numbers set{9, 4, 6, of_case, 1 + random() % 3};
      GameTree tree(sum_of_heaps([&](std::uint64_t heap) {
        std::vector<Numbers> left;
        for (const std::uint64_t amount : set)
          left.resize(left.size() + (amount <= heap ? 1 : 0), {heap - amount});
        return left;
      }));
      const Numbers heaps{random() % 15, random() % 15};
      input += fmt::format("2 {}\n{}\n", fmt::join(heaps, " "), set.back());
      answer = tree.wins(heaps) ? std::to_string(tree.value(heaps)) : "lost";
    }
    input += "0\n";
    expected += fmt::format("{}\n", fmt::join(answers, " "));
  }
  EXPECT_EQ(solved(problem, input), expected);
  EXPECT_EQ(validation_failures(problem, input), "");
}

TEST(Positions, WhereEachHasALineACaseWithNoneHasNone) {
  const Problem problem =
      game_problem("cases = 'eof'\ncase = ['m', {repeat = 'm', query = true, lines = ['h']}]",
                   "rule = 'nim'\nheaps = 'h'", "win = '{case}: {take}'\nlose = 'L'");
  EXPECT_EQ(solved(problem, "0 2 5 0 0 1 3"), "2: 5\nL\n4: 3\n");
}

TEST(Positions, EachGivesOneForEveryValue) {
  const Problem sticks =
      game_problem("cases = 'single'\ncase = ['n k', 'p[k]']",
                   "rule = 'subtract'\nset = 'p'\neach = 'h in range(1, n + 1)'\nheaps = 'h'",
                   "win = 'W'\nlose = 'L'\njoin = ''");
  EXPECT_EQ(solved(sticks, "9 3 1 3 4"), "WLWWWWLWL\n");
  EXPECT_TRUE(solve_text(sticks, "70000 3 1 3 4") == repeated("WLWWWWL", 10'000) + '\n');
  EXPECT_THAT(explain_text(sticks, "9 3 1 3 4", 1, 5),
              AllOf(StartsWith("Case 1 of x, position 5 of 9: h = 5\n"), HasSubstr("take 3"),
                    HasSubstr("Answer: W\n")));
  const Problem pairs =
      game_problem("cases = 'eof'\ncase = ['a[2] b[2]']", "each = 'p, q in zip(a, b)'\nwins = '12 // p != q'",
                   "win = '{p}'\nlose = '-'");
  EXPECT_EQ(solved(pairs, "3 4 4 4\n1 0 5 6"),
            "-\n4\n2:7: case 2: p = 0, q = 6: wins \"12 // p != q\" divides by 0\n");
}

TEST(Positions, WinsMatchesWythoffsGameAsItIsPlayed) {
  GameTree tree([](const Numbers& heaps) {
    std::vector<Numbers> next;
    for (std::uint64_t take = 1; take <= std::max(heaps[0], heaps[1]); ++take) {
      if (take <= heaps[0]) next.push_back({heaps[0] - take, heaps[1]});
      if (take <= heaps[1]) next.push_back({heaps[0], heaps[1] - take});
      if (take <= std::min(heaps[0], heaps[1])) next.push_back({heaps[0] - take, heaps[1] - take});
    }
    return next;
  });
  std::string input;
  std::string expected;
  for (std::uint64_t pair = 0; pair < 1600; ++pair) {
    input += fmt::format("{} {}\n", pair / 40, pair % 40);
    expected += tree.wins({pair / 40, pair % 40}) ? "W\n" : "L\n";
  }
  const Problem problem =
      game_problem("cases = 'eof'\ncase = ['a b']", "wins = 'min(a, b) != floor_phi(abs(a - b))'");
  EXPECT_TRUE(solve_text(problem, input) == expected);
  EXPECT_THAT(explain_text(problem, "3 5"),
              HasSubstr("With a = 3, b = 5 that does not hold, so the first player loses."));
}

TEST(Positions, AFaultInABatchIsPlacedAtItsCaseAfterTheAnswersBeforeIt) {
  const Problem problem = game_problem("cases = 'eof'\ncase = ['n']", "rule = 'nim'\nheaps = 'n - 1'");
  EXPECT_TRUE(solve_text(problem, repeated("2\n", 700) + "0\n" + repeated("0\n", 99) + "x") ==
              repeated("W\n", 700) + "701:1: case 701: a heap is -1, below 0\n");
}

TEST(Positions, ValidateNamesTheBrokenConditionBesideTheGamesFault) {
  const Problem problem = game_problem("cases = 'count'\ncase = ['n', 'a[n]']\nrequire = ['increasing(a)']",
                                       "rule = 'nim'\nheaps = '[q - p for p, q in zip(a, a[1:])]'");
  EXPECT_THAT(validation_failures(problem, "1\n3\n5 4 9\n"),
              AllOf(HasSubstr("3:3: case 1: increasing(a)"), HasSubstr("3:5: case 1: a heap is -1")));
}

TEST(Placeholders, PrintNumbersStringsListsAndRows) {
  const Problem problem = game_problem(
      "cases = 'eof'\ncase = ['s:word n a[n]']", "rule = 'nim'\nheaps = 'a'",
      R"(win = "{s[::-1]} {{{a[heap - 1] - take}}} {sorted(position)} {-2**70}\n{zip(a, position)}")"
      "\nlose = \"{s if case == 2 else '}'} {10 // (grundy + 1)}{a[9:]}\"");
  EXPECT_EQ(solved(problem, "{é} 2 9 4\nb 0\nc 1 0"),
            "}é{ {4} 4 4 -1180591620717411303424\n9 4\n4 4\nb 10\n} 10\n");
}

TEST(Placeholders, OneIsEvaluatedOnlyWhereItIsPrinted) {
  const Problem problem = list_problem("rule = 'nim'", "win = '{a[0] // grundy}'\nlose = '{1 // n}'");
  EXPECT_EQ(solved(problem, "3 1 6 1 0 0"), "1\n1\n1:11: case 3: the placeholder \"1 // n\" divides by 0\n");
}

TEST(Positions, AListOfListsWithoutQueryGetsAWarning) {
  const Problem problem = game_problem("cases = 'eof'\ncase = ['m', {repeat = 'm', lines = ['l h[l]']}]",
                                       "rule = 'nim'\nheaps = 'h'");
  ASSERT_EQ(problem.warnings.size(), 1U);
  EXPECT_THAT(problem.warnings[0].message, HasSubstr("all of it is one position"));
  EXPECT_EQ(solved(problem, "2 1 5 1 5"), "L\n");
}

TEST(Explain, ShowsThePiecesOfAWrittenRuleAndAWinningMove) {
  const Problem problem = game_problem(
      "cases = 'eof'\ncase = ['w h']",
      "piece = 'x y'\nheaps = '[(w, h), (2, 2)]'\nmoves = ['[(t, y), (x - t, y)] for t in range(2, x - 1)']");
  EXPECT_THAT(
      explain_text(problem, "4 3"),
      AllOf(::testing::ContainsRegex("piece 1 +\\(4, 3\\) +1 +1\n"), HasSubstr("the first player wins"),
            HasSubstr("Winning move: turn piece 1, which is (4, 3), into (2, 3) + (2, 3).\n")));
  const std::string formula =
      explain_text(list_problem("moves = ['x - 1']\ngrundy = 'x % 2'"), "1 1 1000000000000");
  EXPECT_THAT(formula,
              AllOf(HasSubstr("checked"), Not(HasSubstr("prove")), HasSubstr("the first player loses")));
}

}  // namespace
}  // namespace casemill::testing
