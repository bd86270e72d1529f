// How a Kattis package adds up its results: by the legacy graders, or by the aggregation that replaced them.
#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/formats/kattis.h"

namespace casemill {
namespace {

using Version = KattisProblem::Version;

constexpr double kMaxKattisPoints = 1e18;

// The groups of data/. `configs` and `parents` are by group.
struct GroupTree {
  const KattisProblem& problem;
  Package& package;
  std::span<const Yaml> configs;
  std::span<const std::size_t> parents;

  // From the nearest group that has it.
  [[nodiscard]] Yaml inherited(std::size_t group, std::string_view key) const {
    while (group > 0 && !configs[group][key]) group = parents[group];
    return configs[group][key];
  }

  void set_scoring(const Group& group, const TestScoring& scoring) const {
    for (const Group::Member& member : group.members) {
      if (!member.is_group) package.tests[member.index].scoring = scoring;
    }
  }

  [[nodiscard]] Group* find(std::string_view name) const {
    const auto found = std::ranges::find(package.groups, name, &Group::name);
    return found == package.groups.end() ? nullptr : &*found;
  }
};

// ---- Legacy

ScoreRange range_from(const Yaml& value) {
  const io::CommandLine words = value.words();
  if (words.empty()) return {};
  const auto bound = [&](std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    if (word == "inf" || word == "-inf") return word == "inf" ? HUGE_VAL : -HUGE_VAL;
    const std::optional<double> number = leading_number(word);
    if (!number || words.size() != 2) value.fail("expected two numbers");
    return *number;
  };
  return {bound(words.front()), bound(words.back())};
}

void take_grader_flags(const GroupTree& tree, const Yaml& flags, Group& group) {
  bool takes_any = false;
  group.reports_worst = true;
  for (const std::string& flag : flags.words()) {
    if (io::is_among(flag, {"worst_error", "no_errors", "first_error", "always_accept"})) {
      group.reports_worst = flag != "first_error";
      group.passing = flag == "always_accept" ? Group::Passing::kAlways : Group::Passing::kIfAll;
    } else if (flag == "sum" || flag == "avg") {
      group.scoring = flag == "sum" ? Group::Scoring::kSum : Group::Scoring::kMean;
    } else if (flag == "min" || flag == "max") {
      group.scoring = flag == "min" ? Group::Scoring::kMin : Group::Scoring::kMax;
    } else if (flag == "accept_if_any_accepted") {
      takes_any = true;
    } else if (flag != "ignore_sample") {
      flags.fail("the default grader has no flag " + io::quote(flag));
    } else if (!group.name.empty()) {
      tree.package.object_to(
          "data/" + group.name,
          "only data/ itself may have the flag ignore_sample, so give this group its own grader_flags");
    } else if (Group* const sample = tree.find("sample")) {
      sample->is_ignored = true;
    }
  }
  if (takes_any && group.passing == Group::Passing::kIfAll) group.passing = Group::Passing::kIfAny;
}

// Whether the output validator must, may or must not write score.txt.
TestScoring::Kind kind_of_scores(const KattisProblem& problem) {
  if (std::ranges::count(problem.settings["validation"].words(), "score") > 0 && problem.package.is_scored)
    return TestScoring::Kind::kAnyNamed;
  return problem.is_legacy() || !problem.package.is_scored ? TestScoring::Kind::kPassFail
                                                           : TestScoring::Kind::kDefault;
}

// Older packages have some of the keys in problem.yaml, where they hold for every group.
void read_graders(const GroupTree& tree) {
  const Yaml for_all = tree.problem.settings.any_of({"grading", "scoring"});
  const bool sets_stopping =
      for_all["on_reject"] && for_all["on_reject"].choice({"first_error", "grade", "worst_error"}) < 2;
  for (std::size_t index = 0; index < tree.package.groups.size(); ++index) {
    Group& group = tree.package.groups[index];
    const auto setting = [&](std::string_view key) {
      return for_all[key] && (key != "on_reject" || sets_stopping) ? for_all[key]
                                                                   : tree.inherited(index, key);
    };
    group.needs_pass_to_score = true;
    const Yaml on_reject = setting("on_reject");
    if (sets_stopping ? on_reject.text() == "grade"
                      : on_reject && on_reject.choice({"break", "continue"}) == 1)
      group.stopping = Group::Stopping::kNever;
    if (tree.package.is_scored) group.range = range_from(setting("range"));
    if (const Yaml grading = setting("grading"); grading && grading.choice({"default", "custom"}) == 1) {
      if (tree.package.grader.given.empty()) grading.fail("there is no program in graders/");
      group.grader_arguments = setting("grader_flags").words();
    } else {
      take_grader_flags(tree, setting("grader_flags"), group);
    }
    tree.set_scoring(group, {kind_of_scores(tree.problem),
                             setting("accept_score").number_or(1, -kMaxKattisPoints, kMaxKattisPoints),
                             setting("reject_score").number_or(0, -kMaxKattisPoints, kMaxKattisPoints)});
  }
  const Yaml objective = for_all["objective"];
  const ScoreRange& range = tree.package.groups[0].range;
  tree.package.best_score = objective && objective.choice({"max", "min"}) == 1 ? range.lowest : range.highest;
}

// ---- Aggregation. The draft of 2023 had these keys under "scoring", and with shorter names.

Yaml scoring_key(const Yaml& config, std::string_view key, std::string_view in_draft) {
  return config[key] ? config[key] : config["scoring"][in_draft];
}

std::optional<double> stated_points(const Yaml& config) {
  const Yaml value = scoring_key(config, "max_score", "score");
  if (!value) return {};
  return value.text() == "unbounded" ? HUGE_VAL : value.number(0, kMaxKattisPoints);
}

void read_prerequisites(const GroupTree& tree, std::size_t index) {
  const Yaml& config = tree.configs[index];
  for (const Yaml& name :
       (config["require_pass"] ? config["require_pass"]
                               : config["scoring"].any_of({"require_pass", "require-pass"}))
           .items()) {
    const Group* const other = name ? tree.find(name.text()) : nullptr;
    if (other == nullptr && name.text() == "sample") continue;
    if (other == nullptr || other >= &tree.package.groups[index])
      name.fail("expected the name of an earlier group, found " + io::quote(name.text()));
    tree.package.groups[index].prerequisites.push_back(other - tree.package.groups.data());
  }
}

// What is left of a group's points for each member that states none.
double points_for_each(const GroupTree& tree, const Group& group) {
  if (group.scoring != Group::Scoring::kSum || std::isinf(group.points)) return group.points;
  double left = group.points;
  double takers = 0;
  for (const Group::Member& member : group.members) {
    const std::optional<double> stated =
        member.is_group ? stated_points(tree.configs[member.index]) : std::nullopt;
    left -= stated.value_or(0);
    takers += stated ? 0 : 1;
  }
  return std::max(left, 0.0) / std::max(takers, 1.0);
}

void aggregate(const GroupTree& tree, std::size_t index, double points_otherwise) {
  Group& group = tree.package.groups[index];
  const Yaml& config = tree.configs[index];
  Schema{"score max_score aggregation require_pass require-pass"}.check(config["scoring"], tree.package);
  const Yaml mode = scoring_key(config, "score_aggregation", "aggregation");
  constexpr std::array kModes{Group::Scoring::kWhole, Group::Scoring::kSum, Group::Scoring::kMin};
  group.scoring =
      mode ? kModes[mode.choice({"pass-fail", "sum", "min"})] : kModes[group.name == "secret" ? 1 : 0];
  group.range.highest = group.points = stated_points(config).value_or(points_otherwise);
  group.stopping = group.scoring == Group::Scoring::kSum ? Group::Stopping::kNever : Group::Stopping::kAtZero;
  if (group.scoring == Group::Scoring::kWhole && std::isinf(group.points))
    tree.problem.folder.refuse("data/" + group.name, "a pass-fail group needs a max_score");
  const auto subgroups =
      static_cast<std::size_t>(std::ranges::count(group.members, true, &Group::Member::is_group));
  if (tree.problem.version == Version::k2025 && subgroups > 0 && subgroups < group.members.size())
    tree.problem.folder.refuse("data/" + group.name,
                               "it has both groups and tests; does a folder lack its test_group.yaml?");
  read_prerequisites(tree, index);

  const double each = points_for_each(tree, group);
  const TestScoring::Kind kind = std::isinf(each) ? TestScoring::Kind::kNamed : TestScoring::Kind::kAtMost;
  tree.set_scoring(group, group.scoring == Group::Scoring::kWhole ? TestScoring{TestScoring::Kind::kPassFail}
                                                                  : TestScoring{kind, each});
  for (const Group::Member& member : group.members) {
    if (member.is_group)
      aggregate(tree, member.index, tree.problem.version == Version::k2025 ? HUGE_VAL : each);
  }
}

void read_aggregation(const GroupTree& tree) {
  Group& root = tree.package.groups[0];
  root.stopping = Group::Stopping::kNever;
  root.passing = Group::Passing::kAlways;
  if (Group* const sample = tree.find("sample")) {
    sample->is_ignored = true;
    sample->stopping = Group::Stopping::kNever;
  }
  if (const Group* const secret = tree.find("secret")) {
    aggregate(tree, secret - &root, 100);
    tree.package.best_score = secret->points;
  }
}

void object_to_scores(const GroupTree& tree) {
  const auto object_in = [&](const Yaml& config, const std::string& file) {
    if (config.any_of({"accept_score", "reject_score", "range", "max_score", "score_aggregation",
                       "require_pass", "scoring"}))
      tree.package.object_to(file, "it has keys for scores, but problem.yaml does not say \"type: scoring\"");
  };
  object_in(tree.problem.settings["grading"], "problem.yaml");
  for (std::size_t group = 0; group < tree.configs.size(); ++group)
    object_in(tree.configs[group], io::without_trailing_slashes("data/" + tree.package.groups[group].name));
}

}  // namespace

void read_kattis_grading(const KattisProblem& problem, std::span<const Yaml> configs,
                         std::span<const std::size_t> parents) {
  for (const Yaml& config : configs) {
    if (const Yaml key = config.any_of({"static_validation", "static_validation_score"}))
      key.fail(unsupported("static validators"));
  }
  // Many packages of the draft's time still have the graders' keys.
  const auto has_grader_keys = [](const Yaml& config) {
    return static_cast<bool>(
        config.any_of({"on_reject", "grading", "grader_flags", "accept_score", "range"}));
  };
  const GroupTree tree{problem, problem.package, configs, parents};
  if (problem.is_legacy() ||
      (problem.version == Version::kDraft2023 && std::ranges::any_of(configs, has_grader_keys))) {
    read_graders(tree);
  } else if (problem.package.is_scored) {
    read_aggregation(tree);
  } else {
    for (Test& test : problem.package.tests) test.scoring.kind = TestScoring::Kind::kPassFail;
  }
  if (!problem.package.is_scored) object_to_scores(tree);
}

}  // namespace casemill
