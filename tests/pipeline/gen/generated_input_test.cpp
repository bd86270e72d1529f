// Whatever the layout and its limits, gen refuses or writes what validate accepts.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "pipeline/gen/input_generator.h"
#include "tests/support/in_process.h"

namespace casemill::testing {
namespace {

// Limits are narrow and near 0, which is where cases turn into terminators, lists come out empty and totals
// bite.
class RandomProblem {
 public:
  explicit RandomProblem(std::uint64_t seed) : random_(seed) {}

  std::string toml() {
    const std::string framing = pick({"'count'", "'zero'", "'zero'", "'eof'", "'single'", "3"});
    const std::string entries = lines(0);
    std::string text = fmt::format(
        "[input]\ncases = {}\ncase = [{}]\n[limits]\ncases = [{}, {}]\n{}letters = {{ {} }}\ntotal = {{ {} "
        "}}\nnonzero = [{}]\n",
        framing, entries, up_to(2), up_to(20), limits_, fmt::join(letters_, ", "), fmt::join(totals_, ", "),
        fmt::join(nonzero_, ", "));
    if (heaps_.empty() || up_to(1) == 0) return text;
    const std::string parameter = scalars_.empty() ? "3" : "'" + pick(scalars_) + "'";
    return text + fmt::format("[game]\nheaps = '{}'\n{}\n[answer]\nwin = 'W'\nlose = 'L'\n", pick(heaps_),
                              pick({"rule = 'nim'", "rule = 'towers'", "rule = 'nim'\nview = 'strip'",
                                    "rule = 'nim'\nplay = 'misere'", "rule = 'range'\nmax = " + parameter,
                                    "rule = 'range'\nmax = 3\nmin = " + parameter,
                                    "rule = 'subtract'\nset = '" + pick(heaps_) + "'"}));
  }

 private:
  int up_to(int most) { return static_cast<int>(random_() % (most + 1)); }
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  std::string length() {
    return scalars_.empty() || up_to(3) == 0 ? std::to_string(up_to(3))
                                             : pick(scalars_) + pick({"", "", "-1", "*2"});
  }

  std::string lines(int depth) {
    const std::size_t scalars_outside = scalars_.size();
    std::vector<std::string> entries(1 + up_to(2 - depth));
    for (std::string& entry : entries) {
      if (depth < 2 && up_to(3) == 0) {
        const std::string rounds = length();
        entry = fmt::format("{{ repeat = '{}', lines = [{}] }}", rounds, lines(depth + 1));
        continue;
      }
      for (int fields = 1 + up_to(2); fields > 0; --fields) entry += field() + ' ';
      entry = fmt::format("'{}'", entry);
    }
    if (depth > 0) scalars_.resize(scalars_outside);
    return fmt::to_string(fmt::join(entries, ", "));
  }

  std::string field() {
    std::string name = fmt::format("f{}", ++fields_);
    const int kind = up_to(4);
    const int low = up_to(4) == 0 && kind > 0 ? -up_to(3) : up_to(2);
    const std::string high =
        !scalars_.empty() && up_to(3) == 0 ? "'" + pick(scalars_) + "'" : std::to_string(low + up_to(5));
    limits_ += fmt::format("{} = [{}, {}]\n", name, low, high);
    if (up_to(5) == 0) totals_.push_back(fmt::format("{} = {}", name, up_to(40)));
    if (kind == 0) {
      letters_.push_back(fmt::format("{} = '{}'", name, pick({"ab", "0", "01[", "-+"})));
      return name + ":word";
    }
    if (up_to(5) == 0) nonzero_.push_back("'" + name + "'");
    if (low >= 0) heaps_.push_back(name);
    if (kind == 1) return fmt::format("{}[{}]", name, length());
    scalars_.push_back(name);
    return name;
  }

  std::mt19937_64 random_;
  int fields_ = 0;
  std::string limits_;
  std::vector<std::string> scalars_, heaps_, letters_, totals_, nonzero_;
};

// Those that gen would write. It refuses the rest with an error.
std::vector<std::string> generated_inputs(const Problem& problem, std::uint64_t seed) {
  std::optional<GameSolver> solver;
  if (problem.game) solver.emplace(problem, GameSolver::Detail::kWinnerOnly);
  std::vector<std::string> inputs;
  try {
    for (const FilePlan& plan : plan_files(problem, {.seed = seed})) {
      std::string text;
      generate_input(problem, solver ? &*solver : nullptr, plan,
                     [&](std::string_view piece) { text += piece; });
      inputs.push_back(text);
    }
  } catch (const io::Error&) {
    return inputs;
  }
  return inputs;
}

TEST(GeneratedInput, IsValidForRandomProblems) {
  std::size_t files = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const std::string toml = RandomProblem(seed).toml();
    std::optional<Problem> problem;
    try {
      problem = parse_problem(toml, "random.toml");
    } catch (const ProblemError&) {
      continue;
    }
    for (const std::string& input : generated_inputs(*problem, seed)) {
      const std::string failures = validation_failures(*problem, input);
      EXPECT_EQ(failures, "") << "seed " << seed << '\n' << toml << input.substr(0, 300);
      ++files;
      if (!failures.empty()) break;
    }
  }
  EXPECT_GT(files, 1500U);
}

TEST(GeneratedInput, NeverHasAWordWithZerosForACase) {
  const Problem problem = parse_problem(
      "[input]\ncases = 'zero'\ncase = ['s:word n', 'a[n]']\n[limits]\nn = [0, 2]\na = [1, 9]\ns = [1, "
      "1]\nletters = { s = 'b' }",
      "p");
  const std::vector<std::string> inputs = generated_inputs(problem, 1);
  ASSERT_GT(inputs.size(), 5U);
  for (const std::string& input : inputs) EXPECT_THAT(input, ::testing::Not(::testing::HasSubstr("b 0")));
}

}  // namespace
}  // namespace casemill::testing
