// A generated file's name is true of its contents. Each check here reads the text, and knows nothing of gen.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include "pipeline/gen/input_generator.h"
#include "pipeline/gen/profiles.h"
#include "tests/support/in_process.h"

namespace casemill::testing {
namespace {

using Row = std::vector<std::int64_t>;
using Rows = std::vector<Row>;

class Shapes : public ::testing::Test {
 protected:
  // Makes every file, and checks that it is valid.
  void generate(const std::string& input, const std::string& limits) {
    const Problem problem = parse_problem(fmt::format("[input]\n{}\n[limits]\n{}", input, limits), "p");
    const std::vector<FilePlan> plans = plan_files(problem, {});
    EXPECT_LE(plans.size(), 60);
    files_.clear();
    for (const FilePlan& plan : plans) {
      EXPECT_TRUE(is_plan_name(plan.name)) << plan.name;
      std::string text;
      try {
        EXPECT_EQ(generate_input(problem, nullptr, plan, [&](std::string_view piece) { text += piece; }), "");
      } catch (const ShapeRuledOut&) {
        continue;
      }
      EXPECT_EQ(validation_failures(problem, text), "") << plan.name;
      files_.try_emplace(plan.name.substr(3), text);
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return files_.contains(name); }

  [[nodiscard]] std::vector<std::string> lines(const std::string& name) const {
    std::istringstream text(files_.at(name));
    std::vector<std::string> all;
    for (std::string line; std::getline(text, line);) all.push_back(line);
    return all;
  }

  // The numbers of `count` lines from `first` on.
  [[nodiscard]] Rows rows(const std::string& name, std::size_t first = 1,
                          std::size_t count = SIZE_MAX) const {
    Rows all;
    for (const std::string& line : lines(name)) {
      std::istringstream numbers(line);
      all.emplace_back(std::istream_iterator<std::int64_t>(numbers), std::istream_iterator<std::int64_t>());
    }
    all.erase(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(first));
    all.resize(std::min(count, all.size()));
    return all;
  }

  [[nodiscard]] Row column(const std::string& name, std::size_t index) const {
    Row values;
    for (const Row& row : rows(name)) values.push_back(row.at(index));
    return values;
  }

  // Whether it holds of each line after the first, with the line before it.
  [[nodiscard]] bool each_step(const std::string& name,
                               const std::function<bool(const Row&, const Row&)>& holds) const {
    const Rows all = rows(name);
    return all.size() > 100 && std::ranges::adjacent_find(all, std::not_fn(holds)) == all.end();
  }

 private:
  std::map<std::string, std::string> files_;
};

std::size_t count_distinct(const Row& values) { return std::set(values.begin(), values.end()).size(); }

int count_divisors(std::int64_t number) {
  int count = 0;
  for (std::int64_t divisor = 1; divisor * divisor <= number; ++divisor)
    count += number % divisor != 0 ? 0 : divisor * divisor == number ? 1 : 2;
  return count;
}

// The distance of each vertex from vertex 1.
std::map<std::int64_t, int> depths_in(const Rows& edges) {
  std::multimap<std::int64_t, std::int64_t> neighbours;
  for (const Row& edge : edges) neighbours.insert({{edge[0], edge[1]}, {edge[1], edge[0]}});
  std::map<std::int64_t, int> depths{{1, 0}};
  for (Row queue{1}; !queue.empty(); queue.erase(queue.begin())) {
    for (auto [next, end] = neighbours.equal_range(queue[0]); next != end; ++next) {
      if (depths.emplace(next->second, depths[queue[0]] + 1).second) queue.push_back(next->second);
    }
  }
  return depths;
}

TEST_F(Shapes, OfAList) {
  using ::testing::Each;
  generate("cases = 'single'\ncase = ['n', { repeat = 'n', lines = ['a'] }]",
           "n = [1, 300]\na = [-1e6, 1e6]");
  const auto list = [&](const std::string& name) {
    EXPECT_EQ(rows(name).size(), 300) << name;
    return column(name, 0);
  };
  EXPECT_THAT(list("highest-values"), Each(1'000'000));
  EXPECT_THAT(list("lowest-values"), Each(-1'000'000));
  EXPECT_THAT(list("negative-values"), Each(::testing::Lt(0)));
  EXPECT_THAT(list("positive-values"), Each(::testing::Gt(0)));
  EXPECT_EQ(count_distinct(list("repeated-values")), 1);
  EXPECT_EQ(count_distinct(list("two-values")), 2);
  EXPECT_TRUE(std::ranges::is_sorted(list("sorted")));
  EXPECT_TRUE(std::ranges::is_sorted(list("reversed"), std::greater()));
  const Row pipe = list("organ-pipe");
  EXPECT_TRUE(std::is_sorted(pipe.begin(), pipe.begin() + 150) &&
              std::is_sorted(pipe.rbegin(), pipe.rbegin() + 150));
  EXPECT_THAT(list("primes"), Each(::testing::ResultOf(count_divisors, 2)));
  EXPECT_THAT(list("prime-squares"), Each(::testing::ResultOf(count_divisors, 3)));
  EXPECT_THAT(list("many-divisors"), Each(::testing::ResultOf(count_divisors, ::testing::Ge(180))));
  EXPECT_THAT(list("hard-composites"), ::testing::Contains(37 * 73 * 109));
  for (const std::int64_t power : list("powers-of-two")) EXPECT_EQ(power & (power - 1), 0);
}

TEST_F(Shapes, OfDistinctNumbers) {
  using ::testing::Each;
  generate("cases = 'single'\ncase = ['n', { repeat = 'n', lines = ['a'] }]\nrequire = ['distinct(a)']",
           "n = [1, 300]\na = [-1e6, 1e6]");
  EXPECT_THAT(column("highest-values", 0), Each(::testing::Gt(1'000'000 - 300)));
  EXPECT_THAT(column("lowest-values", 0), Each(::testing::Lt(-1'000'000 + 300)));
  EXPECT_THAT(column("negative-values", 0), Each(::testing::Lt(0)));
  EXPECT_THAT(column("positive-values", 0), Each(::testing::Gt(0)));
  generate("cases = 'single'\ncase = ['top n', 'a[n]']\nrequire = ['distinct(a)']",
           "top = [300, 1e6]\nn = [1, 300]\na = [1, 'top']");
  EXPECT_FALSE(has("primes"));
  EXPECT_FALSE(has("equal-values"));
}

TEST_F(Shapes, OfRanges) {
  generate("cases = 'single'\ncase = ['n q', { repeat = 'q', lines = ['l r'] }]",
           "n = [1, 1e6]\nq = [1, 200]\nl = [1, 'n']\nr = ['l', 'n']");
  EXPECT_THAT(rows("widest-ranges"), ::testing::Each(Row{1, 1'000'000}));
  EXPECT_EQ(column("narrowest-ranges", 0), column("narrowest-ranges", 1));
  EXPECT_TRUE(each_step("repeated-values", std::equal_to()));
  EXPECT_TRUE(
      each_step("nested-ranges", [](const Row& a, const Row& b) { return a[0] < b[0] && b[1] < a[1]; }));
  EXPECT_TRUE(each_step("disjoint-ranges", [](const Row& a, const Row& b) { return a[1] < b[0]; }));
  EXPECT_TRUE(each_step("touching-ranges", [](const Row& a, const Row& b) { return a[1] == b[0]; }));
  EXPECT_TRUE(each_step("sorted-by-l", [](const Row& a, const Row& b) { return a[0] < b[0]; }));
  EXPECT_TRUE(each_step("sorted-by-r", [](const Row& a, const Row& b) { return a[1] < b[1]; }));
  EXPECT_FALSE(std::ranges::is_sorted(column("sorted-by-r", 0)));
}

TEST_F(Shapes, OfPoints) {
  const std::string input =
      "cases = 'single'\ncase = ['n', { repeat = 'n', lines = ['x y'] }]\nrequire = ['distinct(x, y)']";
  generate(input, "n = [3, 1001]\nx = [-1e5, 1e5]\ny = [0, 1e6]");
  const auto turns = [&](const std::string& name) {
    const Rows points = rows(name);
    Row crosses;
    for (std::size_t at = 0; at < points.size(); ++at) {
      const Row& a = points[at];
      const Row& b = points[(at + 1) % points.size()];
      const Row& c = points[(at + 2) % points.size()];
      crosses.push_back((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    }
    EXPECT_EQ(crosses.size(), 1001);
    return crosses;
  };
  EXPECT_THAT(turns("on-a-line"), ::testing::Each(0));
  EXPECT_THAT(turns("convex"), ::testing::Each(::testing::Gt(0)));
  generate(input, "n = [3, 1001]\nx = [0, 50]\ny = [0, 50]");
  EXPECT_FALSE(has("convex") || has("on-a-line"));
}

TEST_F(Shapes, OfQueriesOfSeveralKinds) {
  for (const char* const lines :
       {"one_of = ['1 i x', '2 l r']", "lines = ['t i[t == 1] x[t == 1] l r[t == 2]']"}) {
    generate(
        fmt::format("cases = 'single'\ncase = ['n q', {{ repeat = 'q', {} }}]", lines),
        fmt::format("n = [1, 99]\nq = [1, 400]\ni = [1, 'n']\nx = [0, 9]\nl = [1, 'n']\nr = ['l', 'n']\n{}",
                    lines[0] == 'l' ? "t = [1, 2]" : ""));
    const auto ones = [&](const std::string& name) { return std::ranges::count(column(name, 0), 1); };
    EXPECT_LT(std::abs(ones("largest") - 200), 50);
    EXPECT_EQ(ones("only-1"), 400);
    EXPECT_EQ(ones("only-2"), 0);
    EXPECT_EQ(ones("mostly-1"), 390);
    EXPECT_TRUE(each_step("alternating-kinds", [](const Row& a, const Row& b) { return a[0] != b[0]; }));
    EXPECT_EQ(rows("mostly-2")[0], (Row{2, 1, 99}));
  }
}

TEST_F(Shapes, OfGraphs) {
  for (const char* const require : {"'simple(u, v)', 'connected(n, u, v)'", ""}) {
    generate(
        fmt::format("cases = 'single'\ncase = ['n m', {{ repeat = 'm', lines = ['u v w'] }}]\nrequire = [{}]",
                    require),
        "n = [2, 400]\nm = ['n-1', 'min(800, n*(n-1)//2)']\nu = [1, 'n']\nv = [1, 'n']\nw = [1, 1e9]");
    EXPECT_EQ(rows("dense", 0)[0], (Row{41, 800}));
    EXPECT_EQ(depths_in(rows("path"))[400], 399);
    EXPECT_EQ(depths_in(rows("star"))[400], 1);
    EXPECT_EQ(depths_in(rows("grid"))[400], 38);
    EXPECT_GT(depths_in(rows("thin"))[400], 100);
    EXPECT_EQ(rows("thin").size(), 800);
    EXPECT_TRUE(each_step("path-in-order", [](const Row& a, const Row& b) { return a[1] == b[0]; }));
    EXPECT_TRUE(each_step("path-reversed", [](const Row& a, const Row& b) { return a[0] == b[1]; }));
    EXPECT_TRUE(
        each_step("path-rising", [](const Row& a, const Row& b) { return a[1] == b[0] && a[2] < b[2]; }));
    EXPECT_TRUE(
        each_step("path-falling", [](const Row& a, const Row& b) { return a[1] == b[0] && a[2] > b[2]; }));
  }
  generate(
      "cases = 'single'\ncase = ['n', { repeat = 'n-1', lines = ['u v'] }, { repeat = 5, lines = ['a b'] "
      "}]\nrequire = ['tree(n, u, v)']",
      "n = [2, 200]\nu = [1, 'n']\nv = [1, 'n']\na = [1, 'n']\nb = [1, 'n']");
  EXPECT_THAT(rows("path-far-apart", 200), ::testing::Each(Row{1, 200}));
  EXPECT_EQ(depths_in(rows("path-far-apart", 1, 199))[200], 199);
  EXPECT_EQ(depths_in(rows("caterpillar-far-apart", 1, 199))[200], 101);
}

TEST_F(Shapes, OfTextsAndGrids) {
  using ::testing::ElementsAre;
  generate("cases = 'single'\ncase = ['s:word', 'p:word']",
           "s = [1, 13]\np = [1, 'len(s)']\nletters = { s = 'a-z', p = 'a-z' }");
  EXPECT_THAT(lines("one-letter-half"), ElementsAre("aaaaaaaaaaaaa", "aaaaaa"));
  EXPECT_THAT(lines("odd-last-letter"), ElementsAre("aaaaaaaaaaaab", "aaaaab"));
  EXPECT_EQ(lines("fibonacci")[0], "abaababaabaab");
  EXPECT_THAT(lines("periodic")[0], ::testing::MatchesRegex("(ab)+a|(aab)+a|(aaab)+a|(aaaab)+aaa"));
  EXPECT_THAT(lines("parts-of-the-text")[0], ::testing::HasSubstr(lines("parts-of-the-text")[1]));
  const std::string word = lines("palindrome")[0];
  EXPECT_EQ(word, std::string(word.rbegin(), word.rend()));

  generate("cases = 'single'\ncase = ['h w', 'g[h]:word']\nrequire = [\"once(g, 'SE')\"]",
           "h = [1, 5]\nw = [2, 4]\ng = ['w', 'w']\nletters = { g = '#.SE' }");
  EXPECT_EQ(lines("corridor")[1], "S... ###. .... .### ...E");
  EXPECT_EQ(lines("only-letter-2")[1], "S... .... .... .... ...E");
}

TEST_F(Shapes, OneLargeCaseIsFollowedByTheMostSmallOnes) {
  generate("cases = 'count'\ncase = ['n', 'a[n]']",
           "cases = [1, 500]\nn = [1, 1e4]\na = [1, 9]\ntotal = { n = 1e4 }");
  const Rows file = rows("one-large-case", 0);
  EXPECT_EQ(file[0][0], 500);
  EXPECT_EQ(file[1][0], 9500);
}

TEST_F(Shapes, ConditionsAreMetAtFullSize) {
  const std::string list = "cases = 'single'\ncase = ['n', { repeat = 'n', lines = ['l r'] }]\nrequire = ";
  for (const char* const require :
       {"sum(l) <= 5000", "sum(r) >= 5 * 10**8", "all(r[i] < l[i+1] for i in range(n-1))",
        "all(x > y for x, y in zip(l, r[1:]))", "all(l[i] <= l[i+1] for i in range(n-1))",
        "n % 2 == 0 and sum(r) < 2000 * n"}) {
    generate(fmt::format("{}['{}']", list, require), "n = [1, 1000]\nl = [1, 1e6]\nr = ['l', 1e6]");
    EXPECT_EQ(rows("largest").size(), 1000) << require;
  }
  for (const char* const require :
       {"balanced(s)", "all(sum(81 - 2 * ord(c) for c in s[:i]) >= 0 for i in range(len(s)))"}) {
    generate(fmt::format("cases = 'single'\ncase = ['s:word']\nrequire = ['{}']", require),
             "s = [2, 600]\nletters = { s = '()' }");
    EXPECT_EQ(lines("largest")[0].size(), 600) << require;
    EXPECT_EQ(lines("deep-brackets")[0], std::string(300, '(') + std::string(300, ')'));
  }
  generate("cases = 'single'\ncase = ['n k', 'p[k]']\nrequire = ['distinct(p)', '1 in p', '7 in p']",
           "n = [7, 1e6]\nk = [2, 'min(n, 100)']\np = [1, 'n']");
  EXPECT_THAT(lines("largest")[0], ::testing::EndsWith(" 100"));
  generate("cases = 'single'\ncase = ['h w', { repeat = 'h', lines = ['a[w]'] }]\nrequire = ['h * w <= 900']",
           "h = [1, 900]\nw = [1, 900]\na = [0, 1]");
  EXPECT_EQ(lines("largest")[0], "30 30");
  EXPECT_EQ(lines("longest-h")[0], "900 1");
  EXPECT_EQ(lines("longest-w")[0], "1 900");
}

}  // namespace
}  // namespace casemill::testing
