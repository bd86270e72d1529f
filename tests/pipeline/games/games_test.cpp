// Every rule, view and placeholder, from a problem file to its printed answer, against game-tree search.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "tests/support/game_tree.h"
#include "tests/support/in_process.h"

namespace casemill::testing {
namespace {

const std::string kGrundyAnswer = "win = 'W {grundy}'\nlose = 'L {grundy}'";

std::string input_of(const std::vector<Numbers>& lists) {
  std::string text = fmt::format("{}\n", lists.size());
  for (const Numbers& list : lists) text += fmt::format("{}\n{}\n", list.size(), fmt::join(list, " "));
  return text;
}

std::string grundy_line(std::uint64_t value) { return fmt::format("{} {}\n", value != 0 ? 'W' : 'L', value); }

// Whole, and cut so small that every case is folded in pieces.
void expect_answers(const Problem& problem, const std::vector<Numbers>& lists,
                    const std::function<std::string(const Numbers&)>& answer_of) {
  std::string expected;
  for (const Numbers& list : lists) expected += answer_of(list);
  EXPECT_TRUE(solve_text(problem, input_of(lists)) == expected);
  EXPECT_TRUE(solve_text(problem, input_of(lists), {.chunk = 5}) == expected);
}

void expect_values(const std::string& game, const std::vector<Numbers>& lists, const Successors& successors) {
  SCOPED_TRACE(game);
  GameTree tree(successors);
  expect_answers(list_problem(game, kGrundyAnswer), lists,
                 [&](const Numbers& list) { return grundy_line(tree.value(list)); });
}

std::vector<Numbers> strip_positions() {
  auto lists = all_lists(4, 1, 8);
  std::erase_if(lists,
                [](const Numbers& list) { return std::set(list.begin(), list.end()).size() < list.size(); });
  return lists;
}

TEST(Games, EveryRuleMatchesTheGameTree) {
  for (const auto& rule : rules_by_definition()) {
    expect_values(rule.toml, all_lists(3, rule.smallest_heap, 6), sum_of_heaps(rule.moves));
    expect_values(rule.toml, all_lists(1, rule.smallest_heap, 18), sum_of_heaps(rule.moves));
  }
}

TEST(Games, EveryViewMatchesTheGameTree) {
  for (const auto& rule : rules_by_definition()) {
    expect_values(rule.toml + "\nview = 'coins'\nfirst = 1", all_lists(5, 0, 2),
                  coins_on_squares(rule.moves, 1));
    if (rule.smallest_heap == 0)
      expect_values(rule.toml + "\nview = 'coins'\nfirst = 0", all_lists(4, 0, 2),
                    coins_on_squares(rule.moves, 0));
    if (!rule.has_fixed_amounts) continue;
    expect_values(rule.toml + "\nview = 'stairs'", all_lists(4, 0, 3), staircase(rule.moves));
    expect_values(rule.toml + "\nview = 'strip'", strip_positions(), coins_on_a_strip(rule.moves));
  }
}

TEST(Games, CopiesMatchTheGameTreeWhicheverComesFirst) {
  for (const auto& rule : rules_by_definition()) {
    GameTree tree(sum_of_heaps(rule.moves));
    for (const std::string line : {"n m", "m n"}) {
      const Problem problem =
          game_problem(fmt::format("cases = 'eof'\ncase = ['{}']", line),
                       "heaps = 'm'\nview = 'copies'\ncopies = 'n'\n" + rule.toml, kGrundyAnswer);
      std::string input;
      std::string expected;
      for (std::uint64_t pair = 0; pair < 24; ++pair) {
        const std::uint64_t copies = pair / 6;
        const std::uint64_t size = 1 + pair % 6;
        input += line == "n m" ? fmt::format("{} {}\n", copies, size) : fmt::format("{} {}\n", size, copies);
        expected += grundy_line(tree.value(Numbers(copies, size)));
      }
      EXPECT_EQ(solve_text(problem, input, {.chunk = 3}), expected) << rule.toml;
    }
  }
}

// Kayles as it is played: knock down one pin, or two side by side.
std::vector<Numbers> bowl(const Numbers& pins) {
  std::vector<Numbers> positions;
  for (std::size_t pin = 0; pin < pins.size(); ++pin) {
    if (pins[pin] == 0) continue;
    Numbers next = pins;
    for (std::size_t hit = pin; hit < std::min(pin + 2, pins.size()) && pins[hit] == 1; ++hit) {
      next[hit] = 0;
      positions.push_back(next);
    }
  }
  return positions;
}

const Problem& bowling() {
  static const Problem problem =
      game_problem("cases = 'eof'\ncase = ['s:word']",
                   "rule = 'octal'\ncode = '0.77'\nheaps = 's'\nview = 'runs'\nletter = '1'", kGrundyAnswer);
  return problem;
}

TEST(Games, RunsMatchTheGameTree) {
  GameTree tree(bowl);
  std::string input;
  std::string expected;
  for (const Numbers& pins : all_lists(9, 0, 1)) {
    input += fmt::format("0{}\n", fmt::join(pins, ""));
    expected += grundy_line(tree.value(pins));
  }
  EXPECT_TRUE(solve_text(bowling(), input, {.chunk = 64}) == expected);
}

void expect_moves(const RuleByDefinition& rule, bool misere) {
  GameTree tree(sum_of_heaps(rule.moves), misere);
  const auto winning_moves = [&](const Numbers& heaps) {
    std::vector<std::string> moves;
    for (std::size_t index = 0; index < heaps.size(); ++index) {
      for (const Numbers& left : rule.moves(heaps[index])) {
        Numbers next = heaps;
        next[index] = left[0];
        if (!tree.wins(next))
          moves.push_back(fmt::format("{} {} {} {} / {}\n", index + 1, heaps[index] - left[0], heaps[index],
                                      left[0], fmt::join(next, " ")));
      }
    }
    return moves;
  };
  const std::string game = rule.toml + (misere ? "\nplay = 'misere'" : "");
  SCOPED_TRACE(game);
  auto lists = all_lists(3, rule.smallest_heap, 9);
  expect_answers(list_problem(game, "win = 'W {count}'\nlose = 'L {count}'"), lists,
                 [&](const Numbers& heaps) {
                   return fmt::format("{} {}\n", tree.wins(heaps) ? 'W' : 'L', winning_moves(heaps).size());
                 });

  std::erase_if(lists, [&](const Numbers& heaps) { return misere && tree.moves_from(heaps).empty(); });
  const std::string move = "{heap} {take} {before} {after} / {position}";
  expect_answers(list_problem(game, fmt::format("win = 'first {0}'\nlose = 'L'\neach_move = '{0}'", move)),
                 lists, [&](const Numbers& heaps) {
                   const auto moves = winning_moves(heaps);
                   return moves.empty() ? "L\n" : fmt::format("first {}{}", moves[0], fmt::join(moves, ""));
                 });
}

TEST(Games, CountsAndMovesMatchTheGameTree) {
  for (const auto& rule : rules_by_definition()) {
    if (rule.lists_moves) expect_moves(rule, false);
  }
}

TEST(Games, MisereNimMatchesTheGameTree) {
  const RuleByDefinition& nim = rules_by_definition().front();
  expect_moves(nim, true);
  GameTree coins(coins_on_squares(nim.moves, 1), true);
  expect_answers(list_problem("rule = 'nim'\nplay = 'misere'\nview = 'coins'"), all_lists(4, 0, 3),
                 [&](const Numbers& counts) { return coins.wins(counts) ? "W\n" : "L\n"; });
  EXPECT_THAT(
      solve_text(list_problem("rule = 'nim'\nplay = 'misere'", "win = '{take}'\nlose = 'L'"), "1 2 0 0"),
      ::testing::HasSubstr("no move to print"));
}

TEST(Games, ACountCanPassTwoToThe64) {
  const Problem problem =
      list_problem("rule = 'range'\nmin = '9223372036854775808'\nmax = '18446744073709551615'",
                   "win = '{count}'\nlose = '0'");
  EXPECT_EQ(solve_text(problem, "1 3 18446744073709551615 18446744073709551615 18446744073709551615"),
            "27670116110564327424\n");
}

// The position after the move that `explain` words, found by reading its words as a person would.
Numbers after_explained_move(const std::string& explanation, Numbers position) {
  static const std::regex kMoveLine("Winning move: (.*)");
  static const std::regex kNumber("[0-9]+");
  std::smatch line;
  if (!std::regex_search(explanation, line, kMoveLine)) return position;
  const std::string move = line[1];
  Numbers n;
  for (std::sregex_iterator number(move.begin(), move.end(), kNumber), end; number != end; ++number)
    n.push_back(std::stoull(number->str()));

  if (move.starts_with("slide a coin")) {
    --position[n[0] - 1];
    if (n[1] > 0) ++position[n[1] - 1];
    return position;
  }
  if (move.starts_with("move")) {
    position[n[1] - 1] -= n[0];
    position[n[2] - 1] += n[0];
    return position;
  }
  if (move.starts_with("remove")) {
    std::fill_n(&position[n.front() - 1], n.back() - n.front() + 1, 0);
    return position;
  }
  if (move.starts_with("slide the coin")) {
    std::ranges::replace(position, n[0], n[1]);
  } else {
    const bool takes = move.starts_with("take");
    const Numbers parts =
        move.starts_with("split tower") ? Numbers(n[2], n[3]) : Numbers(n.begin() + (takes ? 3 : 2), n.end());
    position.erase(position.begin() + static_cast<std::ptrdiff_t>(n[takes ? 1 : 0] - 1));
    position.insert(position.end(), parts.begin(), parts.end());
  }
  std::ranges::sort(position);
  return position;
}

void expect_explained_moves_to_win(const Problem& problem, const std::vector<Numbers>& positions,
                                   GameTree tree) {
  for (const Numbers& position : positions) {
    if (position.empty()) continue;
    const std::string input =
        &problem == &bowling() ? fmt::format("{}", fmt::join(position, "")) : input_of({position});
    const std::string text = explain_text(problem, input);
    ASSERT_THAT(text, ::testing::HasSubstr(tree.wins(position) ? "first player wins" : "first player loses"));
    if (!tree.wins(position) || tree.moves_from(position).empty()) continue;
    const Numbers next = after_explained_move(text, position);
    ASSERT_THAT(tree.moves_from(position), ::testing::Contains(next)) << text;
    ASSERT_FALSE(tree.wins(next)) << text;
  }
}

TEST(Explain, EveryPrintedMoveIsLegalAndWins) {
  for (const auto& rule : rules_by_definition()) {
    expect_explained_moves_to_win(list_problem(rule.toml), all_lists(2, rule.smallest_heap, 9),
                                  GameTree(sum_of_heaps(rule.moves)));
    if (!rule.has_fixed_amounts) continue;
    expect_explained_moves_to_win(list_problem(rule.toml + "\nview = 'coins'"), all_lists(4, 0, 2),
                                  GameTree(coins_on_squares(rule.moves, 1)));
    expect_explained_moves_to_win(list_problem(rule.toml + "\nview = 'stairs'"), all_lists(4, 0, 3),
                                  GameTree(staircase(rule.moves)));
    auto strips = strip_positions();
    std::erase_if(strips,
                  [](const Numbers& squares) { return !std::ranges::is_sorted(squares, std::greater{}); });
    expect_explained_moves_to_win(list_problem(rule.toml + "\nview = 'strip'"), strips,
                                  GameTree(coins_on_a_strip(rule.moves)));
  }
  expect_explained_moves_to_win(list_problem("rule = 'nim'\nplay = 'misere'"), all_lists(3, 0, 4),
                                GameTree(sum_of_heaps(rules_by_definition()[0].moves), true));
  expect_explained_moves_to_win(bowling(), all_lists(8, 0, 1), GameTree(bowl));
}

TEST(Explain, ShortensALongCaseButKeepsTheWinningHeap) {
  Numbers heaps(1000, 1);
  heaps[500] = 64;
  const Problem problem = list_problem("rule = 'nim'");
  const std::string text = explain_text(problem, input_of({{1}, heaps}), 2);
  EXPECT_LT(std::ranges::count(text, '\n'), 32);
  EXPECT_THAT(text, ::testing::ContainsRegex("heap 501 +64 +64 +1000000\n"));
}

TEST(Explain, FindsAMoveOnAHeapFarBeyondTheTable) {
  const Problem problem = list_problem("rule = 'octal'\ncode = '0.77'");
  const Numbers next = after_explained_move(explain_text(problem, "1 1 18446744073709551615"), {UINT64_MAX});
  EXPECT_EQ(solve_text(problem, input_of({{UINT64_MAX}, next})), "W\nL\n");
}

}  // namespace
}  // namespace casemill::testing
