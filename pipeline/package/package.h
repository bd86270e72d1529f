#pragma once

// A problem package of any format, as casemill sees it. Plain values. Every file is named relative to the
// root, and was found to lie inside it.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/base/paths.h"
#include "io/files/package_finder.h"
#include "pipeline/judge/bundle.h"
#include "pipeline/judge/rules.h"
#include "pipeline/judge/validator_verdict.h"
#include "pipeline/result/package_result.h"

namespace casemill::package {

// The package cannot be judged: it is malformed, or asks for what casemill does not do.
struct PackageError : io::LocatedError {
  using LocatedError::LocatedError;
};

struct ValidatorArguments {
  io::CommandLine for_all;
  std::map<std::string, io::CommandLine> by_name;  // For one validator, and before those for all.

  auto operator<=>(const ValidatorArguments&) const = default;
};

struct InputValidator {
  ProgramSource source;

  // Whether that is the name of its file, with or without the extension.
  [[nodiscard]] bool is_named(std::string_view name) const;
};

struct GeneratorCall {
  ProgramSource program;
  io::CommandLine arguments;
  // If it writes several tests, the names under which this one may appear. Otherwise it prints the test.
  std::vector<std::string> file_names;
};

// What a test is worth.
struct TestScoring {
  enum class Kind {
    kFixed,     // The points, or the share of them that the checker gives.
    kDefault,   // Kattis's legacy: the points, unless the checker names a score.
    kAtMost,    // The same, but no more than the points, and the checker may name a share.
    kNamed,     // The checker must name a score.
    kPassFail,  // It must not.
  };

  Kind kind = Kind::kFixed;
  double points = 0;
  double points_if_rejected = 0;
  bool is_rounded_down = false;
};

struct Test {
  std::string name;
  std::string input;
  std::string answer;     // Empty if the format lets it do without.
  std::size_t rules = 0;  // An index into Package::rules.
  ValidatorArguments validator_arguments;
  std::optional<GeneratorCall> generator;
  TestScoring worth;
};

// One of the package's tests of its own validators, or, with an output, of its checker.
struct ToolTest {
  std::string input;
  std::string output;
  std::string answer;
  Verdict expected = Verdict::kAccepted;  // kNone if the checker need only come to a verdict.
  std::size_t rules = 0;
  ValidatorArguments validator_arguments;
};

struct ScoreRange {
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;

  // With room for the rounding of sums.
  [[nodiscard]] bool holds(double score) const {
    const double slack = 1e-6 * std::max(1.0, std::abs(score));
    return score >= lowest - slack && score <= highest + slack;
  }
};

// Tests and other groups, and how their verdicts and scores combine.
struct Group {
  struct Member {
    bool is_group = false;
    std::size_t index = 0;
  };
  enum class Passing { kIfAll, kIfAny, kAlways };
  // kWhole is `points` times the least share of any member.
  enum class Scoring { kSum, kMean, kMin, kMax, kWhole };

  std::string name;
  std::vector<Member> members;             // In the judge's order.
  std::vector<std::size_t> prerequisites;  // Groups that must pass for it to be run.
  bool stops_at_failure = true;
  bool is_ignored = false;  // Its parent leaves it out, unless all its members are ignored.
  bool needs_pass_to_score = false;
  Passing passing = Passing::kIfAll;
  Scoring scoring = Scoring::kSum;
  double points = 0;
  ScoreRange range;                                 // A score outside it is the jury's fault.
  std::optional<io::CommandLine> grader_arguments;  // Set if the package's grader decides instead.
};

class VerdictSet {
 public:
  constexpr VerdictSet() = default;
  constexpr VerdictSet(std::initializer_list<Verdict> verdicts) {
    for (const Verdict verdict : verdicts) bits_ |= 1U << static_cast<unsigned>(verdict);
  }

  [[nodiscard]] constexpr bool has(Verdict verdict) const { return (bits_ & VerdictSet{verdict}.bits_) != 0; }
  [[nodiscard]] constexpr VerdictSet operator|(VerdictSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  bool operator==(const VerdictSet&) const = default;

 private:
  unsigned bits_ = 0;
};

inline constexpr VerdictSet kAnyFailure{Verdict::kWrongAnswer, Verdict::kTimeLimit, Verdict::kMemoryLimit,
                                        Verdict::kOutputLimit, Verdict::kRuntimeError};
inline constexpr VerdictSet kAnyOutcome = kAnyFailure | VerdictSet{Verdict::kAccepted};

// What a package says of a submission, on all tests or on some.
struct Expectation {
  std::vector<bool> scope;  // By test. Empty for all.
  // Set if the package names the scope. Its tests are then run even after the judge would have stopped.
  std::string scope_name;
  VerdictSet permitted = kAnyOutcome;  // On every test.
  VerdictSet required = kAnyOutcome;   // On one at least.
  std::string message;                 // Part of what the checker writes on one at least.
  std::optional<ScoreRange> score;
  std::vector<std::size_t> scored_groups;  // Those that are to have that score.
  bool is_partial = false;                 // It passes as a whole, with less than the best score.
  bool bounds_limit_below = false;         // Its times are used to infer the time limit.
  bool bounds_limit_above = false;         // It must exceed the limit by Timing::margin_above.

  [[nodiscard]] bool covers(std::size_t test) const { return scope.empty() || scope[test]; }
};

struct Submission {
  ProgramSource source;  // Its name is the file.
  std::vector<std::size_t> expectations;
  std::optional<Finding> foregone;  // Its result, if that is known without running it.
  bool must_run = false;            // Otherwise it may be skipped.
};

struct Timing {
  // Such as "from problem.xml". If it is empty, the rules' limit stands only until one is inferred.
  std::string origin;
  double margin_below = 1;  // The limit should be this many times what a good solution takes...
  double margin_above = 1;  // ...and one that is too slow should take this many limits.
  double resolution = 1;    // An inferred limit is a multiple of it.
};

struct Package {
  io::PackagePlace place;
  std::string root;    // Absolute, and without links.
  std::string format;  // "Kattis 2025-09".

  std::vector<Rules> rules;
  Timing timing;
  std::vector<Test> tests;
  std::vector<Group> groups;  // The first holds all the others.
  bool is_scored = false;
  double best_score = HUGE_VAL;
  ProgramSource grader;

  std::vector<InputValidator> validators;
  ValidatorConvention validator_convention = ValidatorConvention::kTestlib;
  std::vector<ToolTest> tool_tests;

  std::vector<Expectation> expectations;
  std::vector<Submission> submissions;
  std::vector<std::size_t> model_solutions;  // Submissions that can make answers, the best first.
  Bundle additions{.is_submission = true};   // What each submission is built with.

  bool leaves_answers_to_solution = false;  // So an absent one is no fault.
  bool has_native_line_ends = false;        // Its tests have CRLF only because it was packed for Windows.
  bool answers_are_outputs = true;          // So the checker should accept them.
  std::vector<Finding> findings;            // From reading it.

  [[nodiscard]] const Rules& rules_of(std::size_t test) const { return rules[tests[test].rules]; }
  [[nodiscard]] std::string path_of(const std::string& file) const { return io::join_path(root, file); }
  // As the user knows it.
  [[nodiscard]] std::string name_of(const std::string& file) const { return io::join_path(place.name, file); }

  // Whether `holds` is true of any of the submission's expectations.
  template <class Predicate>
  [[nodiscard]] bool any_expectation(const Submission& submission, const Predicate& holds) const {
    return std::ranges::any_of(submission.expectations,
                               [&](std::size_t index) { return std::invoke(holds, expectations[index]); });
  }

  // The first three return an index. Rules that equal some recent ones are not added again.
  std::size_t add(Rules more);
  std::size_t add(Expectation more);
  std::size_t add_group(Group group, std::size_t parent);
  void add_test(Test test, std::size_t group);
};

// A package as far as it could be read.
struct Candidate {
  // It writes nothing, and runs nothing.
  explicit Candidate(io::PackagePlace found);

  io::PackagePlace place;
  std::optional<Package> package;
  Diagnostic complaint;       // Why there is none.
  bool has_no_tests = false;  // If that is why.
};

}  // namespace casemill::package
