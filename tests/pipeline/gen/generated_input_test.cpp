// Whatever the layout and its limits, gen refuses or writes what validate accepts.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "pipeline/cases/case_index.h"
#include "pipeline/gen/decimal_digits.h"
#include "tests/support/in_process.h"
#include "tests/support/random_problem.h"
#include "tests/support/workspace.h"

namespace casemill::testing {
namespace {

// Calls `check` with each input that gen makes for that many random problems, and expects many.
void for_random_inputs(std::uint64_t problems,
                       const std::function<void(const Problem&, const std::string&)>& check) {
  if (kIsSanitized) problems = 10;
  std::size_t files = 0;
  for (std::uint64_t seed = 0; seed < problems && !::testing::Test::HasFailure(); ++seed) {
    const std::optional<Problem> problem = load_random_problem(seed);
    if (!problem) continue;
    for (const std::string& input : generated_inputs(*problem, seed)) {
      SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, random_problem(seed), input.substr(0, 400)));
      if (!::testing::Test::HasFailure()) check(*problem, input);
      ++files;
    }
  }
  EXPECT_GT(files, 2 * problems);
}

TEST(GeneratedInput, HasNumbersAsTheStandardLibraryPrintsThem) {
  std::vector<std::uint64_t> numbers{UINT64_MAX};
  for (std::uint64_t group = 0; group < 10'000; ++group)
    numbers.insert(numbers.end(), {group, group * 10'001});
  for (std::uint64_t power = 10, digits = 1; digits < 20; power *= 10, ++digits)
    numbers.insert(numbers.end(), {power - 1, power, power + 1});
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20'000; ++trial) numbers.push_back(random() >> (trial % 64));
  numbers.insert(numbers.end(), {UINT32_MAX, std::uint64_t{UINT32_MAX} + 1});
  for (int trial = 0; trial < 20'000; ++trial) numbers.push_back(random() >> (32 + trial % 32));
  for (const std::size_t size : {1, 7, 300, 1000}) {
    for (std::size_t first = 0; first + size <= numbers.size(); first += size) {
      const auto list = std::span(numbers).subspan(first, size);
      std::string expected;
      for (const std::uint64_t number : list) expected += std::to_string(number) + ',';
      std::vector<char> text(size * kDecimalRoom);
      ASSERT_EQ(std::string(text.data(), put_decimals(text.data(), list, ',')) + ',', expected);
    }
  }
}

TEST(GeneratedInput, IsValidForRandomProblems) {
  const auto is_valid = [](const Problem& problem, const std::string& input) {
    EXPECT_EQ(validation_failures(problem, input), "");
  };
  for_random_inputs(200, is_valid);
}

// A chunk of a few bytes never takes the bulk path, so tiny chunks are a reference for large chunks.
TEST(GeneratedInput, OnceSpoiledGetsTheSameFindingsInBulkAsTokenByToken) {
  std::mt19937 random(1);
  const auto compare = [&](const Problem& problem, std::string input) {
    if (input.empty() || input.size() > 1500) return;
    for (auto edits = random() % 3; edits > 0; --edits) {
      const char* const piece =
          std::array{"0", "1", "9", " ", "\n", "-", ".5", "x", "\r\n", ""}[random() % 10];
      input.replace(random() % (input.size() + 1), random() % 2, piece);
    }
    EXPECT_EQ(validate_text(problem, input, {.chunk = 1}), validate_text(problem, input)) << input;
  };
  for_random_inputs(70, compare);
}

TEST(GeneratedInput, IsItsOwnStrictFormAndEachCaseCutOutReadsAlone) {
  const auto cut_up = [](const Problem& problem, const std::string& input) {
    const io::File file = io::File::in_memory(input, "input");
    const CaseIndex index({fmt::format("/proc/self/fd/{}", file.descriptor()), "input"}, {&problem.layout});
    const auto cut = [&](CaseRange range, CaseFormat spelling) {
      std::string text;
      index.cut(range, spelling, [&](std::string_view piece) { text += piece; });
      return text;
    };
    EXPECT_EQ(cut({1, index.cases()}, CaseFormat::kStrict), input);
    const CaseRange last{index.cases(), index.cases()};
    EXPECT_THAT(validation_failures(problem, cut(last, CaseFormat::kStrict)),
                ::testing::MatchesRegex("([^\n]*(the number of cases|the total of)[^\n]*\n)*"));
  };
  for_random_inputs(50, cut_up);
}

TEST(GeneratedInput, OfManyFlatCasesGetsTheSameFindingsInBulkToo) {
  std::mt19937 random(2);
  for (const char* lines : {"'n k', 'a[n]'", "'k', 'n a[n]:real'",
                            "'n k', { repeat = 'n*40', lines = ['a'] }", "'n k a'", "'n', '', 'k a[n]'"}) {
    const Problem problem =
        parse_problem(fmt::format("[input]\ncases = 'eof'\ncase = [{}]\n"
                                  "require = ['n != k + 5', 'a != a * 2']\n[limits]\ncases = [1, 30]\n"
                                  "n = [0, 3]\nk = [-2, 9]\na = ['k', 9]\nnonzero = ['k']",
                                  lines),
                      "p");
    const std::vector<std::string> inputs = generated_inputs(problem, 1);
    ASSERT_GT(inputs.size(), 5U) << lines;
    for (std::size_t trial = 0; trial < 40; ++trial) {
      std::string input = inputs[trial % inputs.size()];
      input[random() % input.size()] = "0019 \n"[random() % 6];
      ASSERT_EQ(validate_text(problem, input, {.chunk = 1}), validate_text(problem, input)) << lines << '\n'
                                                                                            << input;
    }
  }
}

TEST(GeneratedInput, NeverHasAWordWithZerosForACase) {
  const Problem problem = parse_problem(
      "[input]\ncases = 'zero'\ncase = ['s:word n', 'a[n]']\n[limits]\nn = [0, 2]\na = [1, 9]\ns = [1, 1]\n"
      "letters = { s = 'b' }",
      "p");
  const std::vector<std::string> inputs = generated_inputs(problem, 1);
  ASSERT_GT(inputs.size(), 5U);
  for (const std::string& input : inputs) EXPECT_THAT(input, ::testing::Not(::testing::HasSubstr("b 0")));
}

}  // namespace
}  // namespace casemill::testing
