// problem.xml: its test sets, with their groups, points and generators.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "io/base/quoting.h"
#include "pipeline/formats/polygon.h"

namespace casemill {
namespace {

using Node = pugi::xml_node;

constexpr double kMaxTests = 100'000;
constexpr double kMaxPolygonPoints = 1e15;

std::vector<Node> children_of(Node parent, const char* name) {
  const auto children = parent.children(name);
  return {children.begin(), children.end()};
}

using Generators = std::map<std::string, ProgramSource>;  // By the names that commands use.

Generators read_generators(const PolygonProblem& problem) {
  Generators generators;
  for (const Node executable :
       problem.xml.root().child("files").child("executables").children("executable")) {
    ProgramSource source = problem.program_in(executable, "generator");
    const std::filesystem::path file = source.given;
    generators[file.stem()] = generators[file.filename()] = std::move(source);
  }
  return generators;
}

class TestSetReader {
 public:
  TestSetReader(PolygonProblem& problem, const Generators& generators, Node test_set, bool counts)
      : problem_(problem),
        package_(problem.package),
        xml_(problem.xml),
        generators_(generators),
        test_set_(test_set),
        name_(test_set.attribute("name").as_string("tests")),
        counts_(counts) {}

  void read() {
    problem_.check(
        test_set_,
        {"name time-limit memory-limit test-count input-path-pattern answer-path-pattern tests groups",
         "output-path-pattern"});
    Rules rules = problem_.rules;
    rules.limits.cpu_seconds = number_in("time-limit", 1, 1e9) / 1000;
    rules.limits.memory_bytes = static_cast<std::uint64_t>(number_in("memory-limit", 1 << 20, 1e13));
    std::vector<Node> tests = children_of(test_set_.child("tests"), "test");
    if (!test_set_.child("test-count").empty())
      tests.resize(std::max(tests.size(), static_cast<std::size_t>(number_in("test-count", 0, kMaxTests))));
    const auto has_points = [](Node node) { return node.attribute("points").as_double() > 0; };
    const std::vector<Node> groups = children_of(test_set_.child("groups"), "group");
    is_scored_ =
        counts_ && (std::ranges::any_of(tests, has_points) || std::ranges::any_of(groups, has_points));
    package_.is_scored |= is_scored_;

    whole_ = package_.add_group(
        {.name = name_, .stopping = is_scored_ ? Group::Stopping::kNever : Group::Stopping::kAtFailure}, 0);
    for (std::size_t index = 0; index < tests.size(); ++index) read_test(tests[index], index + 1, rules);
    for (const Node group : groups) read_group(group);
  }

 private:
  [[nodiscard]] double number_in(const char* name, double lowest, double highest) const {
    const Node node = xml_.required(test_set_, name);
    return xml_.number(node, node.child_value(), lowest, highest);
  }

  [[nodiscard]] double points_of(Node node) const {
    return is_scored_ ? xml_.number(node, node.attribute("points").as_string("0"), 0, kMaxPolygonPoints) : 0;
  }

  void read_test(Node node, std::size_t number, Rules rules) {
    const PolygonProblem::Label label{name_, node.attribute("group").value()};
    const double points = points_of(node);
    const bool takes_percent = test_set_.parent().attribute("treat-points-from-checker-as-percent").as_bool();
    rules.checker.full_marks = takes_percent ? 100 : points;
    const std::string input = problem_.file_of(test_set_, "input-path-pattern", number);
    Test test{input,
              input,
              problem_.file_of(test_set_, "answer-path-pattern", number),
              package_.add(std::move(rules)),
              validator_arguments_for(label),
              {.points = points},
              node.attribute("sample").as_bool()};
    problem_.check(node, {"method cmd from-file group points sample", "description"});
    if (std::string_view(node.attribute("method").value()) == "generated")
      problem_.folder.declare(input, recipe_of(node, number));
    const std::size_t group = label.group.empty() || !is_scored_ ? whole_ : group_named(label.group);
    package_.groups[group].points += points;
    package_.add_test(std::move(test), group);
    problem_.labels.push_back(label);
  }

  // Its command is split into words, and never meets a shell.
  [[nodiscard]] Recipe recipe_of(Node node, std::size_t number) const {
    io::CommandLine words;
    try {
      words = io::split_words(node.attribute("cmd").value());
    } catch (const io::Error& error) {
      xml_.fail(node, error.what());
    }
    if (words.empty()) xml_.fail(node, "a generated test needs a cmd");
    const auto generator = generators_.find(words[0]);
    if (generator == generators_.end())
      xml_.fail(node, "there is no generator " + io::quote(words[0]) + " among the executables");
    Recipe recipe{.generator =
                      GeneratorCall{generator->second, {io::CommandLine(words.begin() + 1, words.end())}}};
    if (const std::string file = node.attribute("from-file").value(); !file.empty()) {
      if (file.find('/') != std::string::npos) xml_.fail(node, "from-file must be a name with no folder");
      recipe.generated_names = {file, fmt::to_string(number), fmt::format("0{}", number),
                                fmt::format("00{}", number)};
    }
    return recipe;
  }

  std::size_t group_named(const std::string& name) {
    if (!groups_.contains(name))
      groups_[name] = package_.add_group({.name = name, .stopping = Group::Stopping::kNever}, whole_);
    return groups_[name];
  }

  void read_group(Node node) {
    problem_.check(node, {"name points points-policy dependencies", "feedback-policy"});
    const auto found = groups_.find(node.attribute("name").value());
    if (found == groups_.end()) return;
    Group& group = package_.groups[found->second];
    const std::string_view policy = node.attribute("points-policy").as_string("each-test");
    if (policy == "complete-group") {
      group.stopping = Group::Stopping::kAtZero;
      group.scoring = Group::Scoring::kWhole;
      if (points_of(node) > 0) group.points = points_of(node);
    } else if (policy != "each-test") {
      xml_.fail(node, unsupported("the points-policy " + io::quote(policy)));
    }
    for (const Node dependency : node.child("dependencies").children("dependency")) {
      const char* const name = dependency.attribute("group").value();
      // A group that is declared but has no tests cannot fail.
      if (groups_.contains(name)) {
        group.prerequisites.push_back(groups_[name]);
      } else if (node.parent().find_child_by_attribute("group", "name", name).empty()) {
        xml_.fail(dependency, "there is no group " + io::quote(name));
      }
    }
  }

  PolygonProblem& problem_;
  Package& package_;
  const XmlFile& xml_;
  const Generators& generators_;
  const Node test_set_;
  const std::string name_;
  const bool counts_;  // For the score. Pretests do not.
  bool is_scored_ = false;
  std::size_t whole_ = 0;  // The group that stands for the test set.
  std::map<std::string, std::size_t> groups_;
};

}  // namespace

void read_polygon_tests(PolygonProblem& problem) {
  const Node judging = problem.xml.root().child("judging");
  const Node main = judging.find_child_by_attribute("testset", "name", "tests");
  const Generators generators = read_generators(problem);
  problem.package.add_group({}, 0);
  for (const Node test_set : judging.children("testset")) {
    TestSetReader(problem, generators, test_set, main.empty() || test_set == main).read();
    if (static_cast<double>(problem.package.tests.size()) > kMaxTests)
      problem.xml.fail(test_set, "there are too many tests");
  }
  std::set<std::string_view> inputs;
  for (const Test& test : problem.package.tests) inputs.insert(test.input);
  for (const Test& test : problem.package.tests) {
    if (inputs.contains(test.answer))
      problem.xml.fail(judging, io::quote(test.answer) + " would be both an input and an answer");
  }
  if (problem.package.is_scored) problem.package.groups[0].stopping = Group::Stopping::kNever;
}

}  // namespace casemill
