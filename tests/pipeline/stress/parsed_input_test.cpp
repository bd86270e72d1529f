#include "pipeline/stress/parsed_input.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "pipeline/stress/renumbering.h"
#include "tests/support/in_process.h"
#include "tests/support/random_problem.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

using stress::ParsedInput;

ParsedInput specimen_of(const Problem& problem, const std::string& input) {
  return ParsedInput::read(io::File::in_memory(input, "input"), {&problem.layout});
}

Problem single_case(const std::string& lines, const std::string& rest) {
  return parse_problem(fmt::format("[input]\ncases = 'single'\ncase = [{}]\n{}", lines, rest), "p.toml");
}

// The input once the items that its first size counts are cut down to those at `places`.
std::string keeping(const Problem& problem, const std::string& input,
                    const std::vector<std::size_t>& places) {
  ParsedInput parsed = specimen_of(problem, input);
  stress::SizeScope{problem.layout, parsed.root.back().rounds[0],
                    stress::Numbers(problem.layout.fields.size())}
      .keep(places);
  return parsed.repair() ? parsed.text() : "cannot be repaired";
}

TEST(ParsedInputs, GiveBackAnyValidInputAndRepairingLeavesItAlone) {
  std::size_t inputs = 0;
  for (std::uint64_t seed = 0; seed < (kIsSanitized ? 14 : 80); ++seed) {
    const std::optional<Problem> problem = load_random_problem(seed);
    if (!problem) continue;
    for (const std::string& input : generated_inputs(*problem, seed)) {
      ParsedInput parsed = specimen_of(*problem, input);
      ASSERT_EQ(parsed.text(), input) << random_problem(seed);
      ASSERT_TRUE(parsed.repair()) << random_problem(seed) << input;
      ASSERT_EQ(parsed.text(), input) << random_problem(seed);
      ++inputs;
    }
  }
  EXPECT_GT(inputs, 50U);
}

TEST(ParsedInputs, LoseWhatASizeCountsWhereverItStands) {
  const Problem tree =
      single_case("'n', 'a[n]', {repeat = 'n-1', lines = ['u v w']}", "require = ['tree(n, u, v)']");
  EXPECT_EQ(keeping(tree, "5  10 20 30 40 50  1 4 6  4 2 7  2 5 8  2 3 9", {0, 1, 4}),
            "3\n10 20 50\n1 2 7\n2 3 8\n");
  const Problem graph =
      single_case("'n m', 'u[m]', 'v[m]'", "require = ['connected(n, u, v, 0)', 'simple(u, v)']");
  EXPECT_EQ(keeping(graph, "4 4  0 1 2 2  1 2 0 3", {0, 2, 3}), "3 2\n1 1\n0 2\n");
  const Problem parents = single_case("'n', 'p[n-1]'", "require = ['parents(p)']");
  EXPECT_EQ(keeping(parents, "5  1 1 3 4", {0, 1, 3, 4}), "4\n1 1 3\n");
  const Problem order = single_case("'n', 'p[n]'", "require = ['permutation(p)']\n[limits]\np = [1, 'n']");
  EXPECT_EQ(keeping(order, "5  5 1 4 2 3", {0, 2, 3}), "3\n3 2 1\n");
  const Problem queries = single_case("'n q', 's:word', {repeat = 'q', lines = ['l r']}",
                                      "[limits]\ns = ['n', 'n']\nl = [1, 'n']\nr = ['l', 'n']");
  EXPECT_EQ(keeping(queries, "4 2 abcd  3 4  1 2", {0, 2, 3}), "3 2\nacd\n2 3\n1 1\n");
  const Problem table = single_case("'n', {repeat = 'n', lines = ['a[n]']}", "");
  EXPECT_EQ(keeping(table, "3  1 2 3  4 5 6  7 8 9", {0, 2}), "2\n1 3\n7 9\n");
}

TEST(ParsedInputs, ATreeStaysATreeWhicheverVerticesAreKept) {
  const Problem problem =
      single_case("'n', {repeat = 'n-1', lines = ['u v']}",
                  "require = ['tree(n, u, v)']\n[limits]\nn = [1, 30]\nu = [1, 'n']\nv = [1, 'n']");
  std::mt19937 random(1);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const std::string& input : generated_inputs(problem, seed)) {
      std::vector<std::size_t> places(std::stoul(input));
      std::iota(places.begin(), places.end(), 0);
      std::ranges::shuffle(places, random);
      places.resize(1 + random() % places.size());
      const std::string smaller = keeping(problem, input, places);
      ASSERT_EQ(validation_failures(problem, smaller), "") << input << smaller;
      ASSERT_EQ(std::stoul(smaller), places.size());
    }
  }
}

}  // namespace
}  // namespace casemill::testing
