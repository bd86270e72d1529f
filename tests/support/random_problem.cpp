#include "tests/support/random_problem.h"

#include <fmt/format.h>

#include <random>

#include "pipeline/gen/input_generator.h"

namespace casemill::testing {
namespace {

class RandomProblem {
 public:
  explicit RandomProblem(std::uint64_t seed) : random_(seed) {}

  std::string toml() {
    std::string framing = pick({"'count'", "'zero'", "'zero'", "'eof'", "'single'", "3"});
    std::string header;
    if (up_to(3) == 0) {
      header = lines(0);
      heaps_.clear();
      nonzero_.clear();
      if (up_to(1) == 0) {
        header += ", 'T'";
        framing = "'T'";
      }
    }
    const std::string entries = lines(0);
    std::string text = fmt::format(
        "[input]\ncases = {}\nheader = [{}]\ncase = [{}]\nrequire = [{}]\n[limits]\ncases = [{}, {}]\n{}",
        framing, header, entries, fmt::join(conditions_, ", "), up_to(2), up_to(12), limits_);
    text += fmt::format(
        "letters = {{ {} }}\npattern = {{ {} }}\ndecimals = {{ {} }}\ntotal = {{ {} }}\nnonzero = [{}]\n",
        fmt::join(letters_, ", "), fmt::join(patterns_, ", "), fmt::join(decimals_, ", "),
        fmt::join(totals_, ", "), fmt::join(nonzero_, ", "));
    if (heaps_.empty() || up_to(2) > 0) return text;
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
  std::string new_name() { return fmt::format("f{}", ++fields_); }
  std::string length() {
    return scalars_.empty() || up_to(3) == 0 ? std::to_string(up_to(3) * up_to(3))
                                             : pick(scalars_) + pick({"", "", "-1", "*2", "**2 % 7"});
  }

  std::string lines(int depth) {
    const std::size_t scalars_outside = scalars_.size();
    std::vector<std::string> entries(1 + up_to(2 - depth));
    for (std::string& entry : entries) {
      const int kind = depth < 2 ? up_to(11) : 11;
      if (kind < 3) {
        const std::string rounds = length();
        entry = fmt::format("{{ repeat = '{}', lines = [{}] }}", rounds, lines(depth + 1));
      } else if (kind == 3 && depth == 0) {
        entry = until();
      } else if (kind < 6 && depth == 0) {
        entry = graph();
      } else if (kind == 6) {
        entry = one_of();
      } else {
        for (int fields = 1 + up_to(2); fields > 0; --fields) entry += field(depth, fields == 1) + ' ';
        entry = fmt::format("'{}'", entry);
      }
    }
    if (depth > 0) scalars_.resize(scalars_outside);
    return fmt::to_string(fmt::join(entries, ", "));
  }

  std::string until() {
    const std::string first = new_name();
    const std::string second = new_name();
    limits_ += fmt::format("{} = [0, 2]\n{} = [{}, 1]\n", first, second, -up_to(1));
    conditions_.push_back(fmt::format("'len({}) <= 7'", first));
    return fmt::format("{{ until = 'zero', lines = ['{} {}{}', {}] }}", first, second, pick({"", ":real"}),
                       lines(1));
  }

  std::string one_of() {
    const std::array<std::string, 4> names{new_name(), new_name(), new_name(), new_name()};
    const auto& [kind, l, r, x] = names;
    const bool has_words = up_to(1) == 0;
    limits_ += fmt::format("{0} = [0, 4]\n{1} = ['{0}', 5]\n{2} = [-1, 1]\n", l, r, x);
    return fmt::format(
        "{{ repeat = '{0}', kind = '{1}', one_of = ['{5} {2} {3} {4}', '{6} {2} {3}', '{7} {4}'] }}",
        length(), kind, l, r, x, has_words ? "add" : "1", has_words ? "?" : "2", has_words ? "x" : "3");
  }

  std::string graph() {
    const std::array<std::string, 4> names{new_name(), new_name(), new_name(), new_name()};
    const auto& [n, m, u, v] = names;
    const int first = up_to(1);
    const std::string last = first == 0 ? n + "-1" : n;
    limits_ += fmt::format("{} = [{}, {}]\n{} = [0, {}]\n{} = [{}, '{}']\n{} = [{}, '{}']\n", n, 1 + up_to(1),
                           2 + up_to(8), m, up_to(30), u, first, last, v,
                           up_to(3) == 0 ? "'" + u + "'" : std::to_string(first), last);
    for (int conditions = 1 + up_to(1); conditions > 0; --conditions) {
      const std::string call =
          pick({"tree({0}, {1}, {2}, {3})", "forest({0}, {1}, {2}, {3})", "connected({0}, {2}, {1}, {3})",
                "acyclic({0}, {1}, {2}, {3})", "simple({1}, {2})", "loopless({1}, {2})", "distinct({1}, {2})",
                "parents({1}, {3})"});
      conditions_.push_back("'" + fmt::format(fmt::runtime(call), n, u, v, first) + "'");
    }
    return fmt::format("'{} {}', {{ repeat = '{}', lines = ['{} {}'] }}", n, m, m, u, v);
  }

  void add_conditions(const std::string& name, int list_depth, bool is_text) {
    if (list_depth > 0 && up_to(3) == 0)
      conditions_.push_back(fmt::format(
          "'{}({})'", pick({"distinct", "nondecreasing", "decreasing", "permutation", "len"}), name));
    if (list_depth == 2 && up_to(2) == 0)
      conditions_.push_back(fmt::format("'all({}(r) for r in {})'", pick({"distinct", "increasing"}), name));
    if (list_depth == 1 && up_to(3) == 0)
      conditions_.push_back(fmt::format("'all({}(x) != 2 for x in {})'", is_text ? "len" : "abs", name));
    if (is_text && up_to(9) == 0) conditions_.push_back(fmt::format("'balanced({})'", name));
    if (is_text && up_to(9) == 0)
      conditions_.push_back(fmt::format("\"once({}, '{}')\"", name, pick({"a", "0"})));
  }

  std::string text_type(const std::string& name, bool is_line) {
    if (up_to(2) == 0) {
      patterns_.push_back(fmt::format("{} = '{}'", name,
                                      pick({"[a-c]+", "(0|1[^a-z]?)*", "\\d{1,2}(:\\d)?|x", "(?:ab? ?)+"})));
    } else {
      letters_.push_back(fmt::format("{} = '{}'", name,
                                     is_line ? pick({"a ", "0 1"}) : pick({"ab", "0", "01[", "-+", "()"})));
    }
    return is_line ? ":line" : ":word";
  }

  std::string field(int depth, bool ends_line) {
    const std::string name = new_name();
    const int kind = up_to(8);
    const bool is_text = kind < 2;
    const int low = up_to(4) == 0 && !is_text ? -up_to(3) : up_to(2);
    const std::string high =
        !scalars_.empty() && up_to(3) == 0 ? "'" + pick(scalars_) + "'" : std::to_string(low + up_to(5));
    limits_ += fmt::format("{} = [{}, {}]\n", name, low, high);
    const bool is_line = kind == 1 && ends_line;
    const std::string list = !is_line && up_to(3) == 0 ? "[" + length() + "]" : "";
    add_conditions(name, depth + (list.empty() ? 0 : 1), is_text);
    if (kind == 2) {
      if (up_to(1) == 0)
        decimals_.push_back(fmt::format("{} = [{}, {}]", name, up_to(2), 2 + up_to(1) * up_to(20)));
      return name + list + ":real";
    }
    if (up_to(7) == 0) totals_.push_back(fmt::format("{} = {}", name, up_to(60)));
    if (is_text) return name + list + text_type(name, is_line);
    if (up_to(7) == 0) nonzero_.push_back("'" + name + "'");
    if (low >= 0) heaps_.push_back(name);
    if (list.empty() && depth == 0 && !scalars_.empty() && up_to(4) == 0) {
      conditions_.push_back(fmt::format("'{} != {}'", name, pick(scalars_)));
      totals_.push_back(fmt::format("'{} * {}' = {}", name, pick(scalars_), up_to(90)));
    }
    if (list.empty()) scalars_.push_back(name);
    return name + list;
  }

  std::mt19937_64 random_;
  int fields_ = 0;
  std::string limits_;
  std::vector<std::string> scalars_, heaps_, conditions_, letters_, patterns_, decimals_, totals_, nonzero_;
};

}  // namespace

std::string random_problem(std::uint64_t seed) { return RandomProblem(seed).toml(); }

std::optional<Problem> load_random_problem(std::uint64_t seed) {
  try {
    return parse_problem(random_problem(seed), "random.toml");
  } catch (const ProblemError&) {
    return {};
  }
}

std::vector<std::string> generated_inputs(const Problem& problem, std::uint64_t seed) {
  std::unique_ptr<CaseSolver> solver;
  if (problem.game) solver = CaseSolver::make(problem, CaseSolver::Detail::kWinnerOnly);
  std::vector<std::string> inputs;
  try {
    for (const FilePlan& plan : plan_files(problem, {.seed = seed})) {
      std::string text;
      try {
        generate_input(problem, solver.get(), plan, [&](std::string_view piece) { text += piece; });
      } catch (const ShapeRuledOut&) {
        continue;
      }
      inputs.push_back(text);
    }
  } catch (const io::Error&) {
    return inputs;
  }
  return inputs;
}

}  // namespace casemill::testing
