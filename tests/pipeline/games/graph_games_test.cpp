// Tokens on graphs, and Hackenbush, against game-tree search of whole positions.
#include <fmt/format.h>

#include <numeric>
#include <random>
#include <set>

#include "tests/support/game_tree.h"
#include "tests/support/in_process.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using Edges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

const std::string kInput =
    "cases = 'eof'\ncase = ['m', {repeat = 'm', lines = ['u v']}, 'q', {repeat = 'q', query = true, lines = "
    "['k t[k]']}]";
const std::string kGraph = "rule = 'graph'\nedges = ['u', 'v']\nheaps = 't'";

std::string case_of(const Edges& edges, const std::vector<Numbers>& queries) {
  std::string text = fmt::format("{}\n", edges.size());
  for (const auto& [from, to] : edges) text += fmt::format("{} {}\n", from, to);
  text += fmt::format("{}\n", queries.size());
  for (const Numbers& tokens : queries) text += fmt::format("{} {}\n", tokens.size(), fmt::join(tokens, " "));
  return text;
}

// Seven labels for vertices: 0 to 6 for an even seed, and far apart for an odd one.
Numbers random_labels(std::mt19937_64& random, std::uint64_t seed) {
  Numbers labels(7);
  for (std::size_t index = 0; index < labels.size(); ++index)
    labels[index] = seed % 2 == 0 ? index : random();
  std::ranges::shuffle(labels, random);
  return labels;
}

Edges random_edges(std::mt19937_64& random, const Numbers& labels, bool is_acyclic) {
  Edges edges;
  for (auto tries = random() % 11; tries > 0; --tries) {
    const auto from = random() % labels.size();
    const auto to = random() % labels.size();
    if (!is_acyclic || from < to) edges.emplace_back(labels[from], labels[to]);
  }
  return edges;
}

Successors token_moves(const Edges& edges) {
  return [edges](const Numbers& tokens) {
    std::vector<Numbers> positions;
    for (std::size_t token = 0; token < tokens.size(); ++token) {
      for (const auto& [from, to] : edges) {
        if (from == tokens[token]) positions.emplace_back(tokens)[token] = to;
      }
    }
    return positions;
  };
}

void expect_answers(const Problem& problem, const std::string& input, const std::string& expected) {
  EXPECT_EQ(solve_text(problem, input), expected);
  EXPECT_EQ(solve_text(problem, input, {.chunk = 16, .jobs = 3}), expected);
}

TEST(GraphGames, TokensOnRandomAcyclicGraphsMatchTheGameTree) {
  std::string input;
  std::string expected;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    const Numbers labels = random_labels(random, seed);
    const Edges edges = random_edges(random, labels, true);
    GameTree tree(token_moves(edges));
    std::vector<Numbers> queries(4);
    for (Numbers& tokens : queries) {
      for (auto count = random() % 4; count > 0; --count) tokens.push_back(labels[random() % labels.size()]);
      expected += tree.wins(tokens) ? fmt::format("W {}\n", tree.value(tokens)) : "L\n";
      for (const Numbers& next : tree.moves_from(tokens))
        expected += tree.wins(next) ? "" : fmt::format("{}\n", fmt::join(next, " "));
    }
    input += case_of(edges, queries);
  }
  expect_answers(game_problem(kInput, kGraph, "win = 'W {grundy}'\nlose = 'L'\neach_move = '{position}'"),
                 input, expected);
}

// 'W' or 'L' if one player can force a win within that many moves, and otherwise 'D'.
char result_within(const Successors& moves, std::uint64_t vertex, int depth, bool misere) {
  const std::vector<Numbers> next = moves({vertex});
  if (next.empty()) return misere ? 'W' : 'L';
  if (depth == 0) return 'D';
  std::set<char> results;
  for (const Numbers& token : std::set(next.begin(), next.end()))
    results.insert(result_within(moves, token[0], depth - 1, misere));
  return results.contains('L') ? 'W' : results.contains('D') ? 'D' : 'L';
}

TEST(GraphGames, OneTokenOnRandomGraphsWithCyclesMatchesABoundedSearch) {
  for (const bool misere : {false, true}) {
    std::string input;
    std::string expected;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
      std::mt19937_64 random(seed);
      const Numbers labels = random_labels(random, seed);
      const Edges edges = random_edges(random, labels, false);
      const Successors moves = token_moves(edges);
      std::vector<Numbers> queries;
      for (const std::uint64_t vertex : labels) {
        // A forced win never needs to visit a vertex twice.
        const auto is_lost = [&](const Numbers& next) {
          return result_within(moves, next[0], 7, misere) == 'L';
        };
        expected += fmt::format("{}{}\n", result_within(moves, vertex, 7, misere),
                                std::ranges::count_if(moves(queries.emplace_back(1, vertex)), is_lost));
      }
      input += case_of(edges, queries);
    }
    ASSERT_THAT(expected, AllOf(HasSubstr("D"), HasSubstr("W2"), HasSubstr("L")));
    expect_answers(game_problem(kInput,
                                fmt::format("rule = 'graph'\nedges = ['u', 'v']\nheaps = 't[0]'\nplay = '{}'",
                                            misere ? "misere" : "normal"),
                                "win = 'W{count}'\nlose = 'L{count}'\ndraw = 'D{count}'"),
                   input, expected);
  }
}

TEST(GraphGames, ACycleNeedsOneTokenAndAWordForDraws) {
  const std::string input = case_of({{1, 2}, {2, 3}, {3, 2}, {4, 5}}, {{4, 4}, {1}, {4, 1}});
  EXPECT_THAT(solve_text(game_problem(kInput, kGraph), input),
              HasSubstr("case 1: query 2: the token on vertex 1 can reach the cycle 2 -> 3 -> 2, which needs "
                        "one token, and \"draw\""));
  const Problem with_draws = game_problem(kInput, kGraph, "win = 'W'\nlose = 'L'\ndraw = 'D'");
  EXPECT_THAT(solve_text(with_draws, input),
              HasSubstr("case 1: query 3: the token on vertex 1 can reach the cycle"));
  const std::string drawn = case_of({{1, 1}, {2, 3}}, {{1}, {2}, {3}, {1}});
  EXPECT_THAT(validate_text(with_draws, drawn),
              HasSubstr("wins 1 of 4 positions (25.0%), draws 2 (50.0%) and loses 1 (25.0%)"));
  EXPECT_THAT(explain_text(with_draws, drawn),
              AllOf(HasSubstr("the cycle 1 -> 1"), HasSubstr("it is a draw.\nAnswer: D\n")));
}

// A position is the indices of the edges that still stand.
Successors cuts(const Edges& edges, std::uint64_t root) {
  return [=](const Numbers& standing) {
    std::vector<Numbers> positions;
    for (const std::uint64_t cut : standing) {
      std::set<std::uint64_t> reached{root};
      std::set<std::uint64_t> held;
      for (std::size_t pass = 0; pass < standing.size(); ++pass) {
        for (const std::uint64_t edge : standing) {
          if (edge == cut || !(reached.contains(edges[edge].first) || reached.contains(edges[edge].second)))
            continue;
          reached.insert({edges[edge].first, edges[edge].second});
          held.insert(edge);
        }
      }
      positions.emplace_back(held.begin(), held.end());
    }
    return positions;
  };
}

const std::string kHackenbush = "rule = 'hackenbush'\nedges = ['u', 'v']\nroot = 't[0]'";

TEST(Hackenbush, RandomGraphsMatchTheGameTree) {
  std::string input;
  std::string expected;
  for (std::uint64_t seed = 0; seed < (kIsSanitized ? 40 : 200); ++seed) {
    std::mt19937_64 random(seed);
    const Numbers labels = random_labels(random, seed);
    Edges edges = random_edges(random, labels, false);
    edges.resize(std::min<std::size_t>(edges.size(), 8));
    for (const std::uint64_t root : std::span(labels).first(2)) {
      GameTree tree(cuts(edges, root));
      // Cutting an edge that is not there lets those fall that never had a way to the root.
      Numbers all(edges.size() + 1);
      std::iota(all.begin(), all.end(), 0);
      Edges with_one_more = edges;
      with_one_more.emplace_back(root, root);
      const Numbers standing = cuts(with_one_more, root)(all).back();
      expected += tree.wins(standing) ? fmt::format("W {}\n", tree.value(standing)) : "L\n";
      const std::vector<Numbers> next = tree.moves_from(standing);
      for (std::size_t index = 0; index < next.size(); ++index) {
        const auto [from, to] = edges[standing[index]];
        if (!tree.wins(next[index])) expected += fmt::format("{}: {} {}\n", standing[index] + 1, from, to);
      }
    }
    input += case_of(edges, {{labels[0]}, {labels[1]}});
  }
  expect_answers(
      game_problem(kInput, kHackenbush, "win = 'W {grundy}'\nlose = 'L'\neach_move = '{heap}: {before}'"),
      input, expected);
}

TEST(GraphGames, APathOfAMillionEdgesNeedsNoMachineStack) {
  const std::uint64_t length = kIsSanitized ? 200'000 : 1'000'000;
  Edges path;
  for (std::uint64_t vertex = 0; vertex < length; ++vertex) path.emplace_back(vertex, vertex + 1);
  const std::string input = case_of(path, {{0}, {1}});
  EXPECT_EQ(solve_text(game_problem(kInput, kGraph), input), "L\nW\n");
  EXPECT_EQ(solve_text(game_problem(kInput, kHackenbush, "win = '{grundy} {heap}'\nlose = 'L'"), input),
            fmt::format("{} 1\n{} 3\n", length, 1 ^ (length - 1)));
}

}  // namespace
}  // namespace casemill::testing
