// Random groups are written as a package, and read back. Their score is compared with a word-for-word
// transcription of the format's rule.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "io/base/staged_output.h"
#include "pipeline/formats/formats.h"
#include "pipeline/verify/score_sheet.h"

namespace casemill {
namespace {

using enum Verdict;

struct Result {
  Verdict verdict = kAccepted;
  double score = 0;
};

class ScoreRules : public ::testing::Test {
 protected:
  // `make` writes a package, and returns the score that its judge gives.
  void compare(std::string_view format, const std::function<double()>& make) {
    std::set<double> scores;
    for (int seed = 0; seed < 150; ++seed) {
      const io::ScratchDirectory scratch;
      root_ = scratch.path();
      random_.seed(seed);
      outcomes_.clear();
      const double expected = make();
      ASSERT_NEAR(score_as(format), expected, 1e-9) << "seed " << seed;
      scores.insert(expected);
    }
    EXPECT_GT(scores.size(), 20);
  }

  int below(int bound) { return static_cast<int>(random_() % bound); }
  std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[below(static_cast<int>(words.size()))];
  }
  // Some of the numbers from 1 that are less than `end`.
  std::vector<int> some_before(int end) {
    std::vector<int> numbers;
    for (int number = 1; number < end; ++number) {
      if (below(3) == 0) numbers.push_back(number);
    }
    return numbers;
  }

  void write(const std::string& file, const std::string& text) const {
    io::write_file(io::join_path(root_, file), text);
  }

  // Stores a test, and returns the outcome of the submission on it, which the caller may refine.
  TestOutcome& add_test(const std::string& base) {
    write(base + ".in", "");
    write(base + ".ans", "");
    constexpr std::array kFailures{kWrongAnswer, kTimeLimit, kRuntimeError};
    return outcomes_[base + ".in"] = {below(5) > 0 ? kAccepted : kFailures[below(3)]};
  }

  // Stores the tests of a group. The score is a share of the group's maximum.
  Result add_2025_tests(int group, const std::string& mode) {
    Result result;
    std::vector<double> multipliers(1 + below(3));
    for (std::size_t test = 0; test < multipliers.size(); ++test) {
      TestOutcome& outcome = add_test(fmt::format("data/secret/{}/{}", group, test));
      if (outcome.verdict == kAccepted && mode != "pass-fail" && below(3) == 0)
        outcome.share = below(4) / 4.0;
      multipliers[test] = outcome.verdict == kAccepted ? outcome.share.value_or(1) : 0;
      if (outcome.verdict != kAccepted) result.verdict = outcome.verdict;
    }
    const double sum = std::accumulate(multipliers.begin(), multipliers.end(), 0.0);
    result.score =
        mode == "sum" ? sum / static_cast<double>(multipliers.size()) : std::ranges::min(multipliers);
    return result;
  }

  // Stores the tests of a subtask that is worth `full`, and lists them in `config`.
  Result add_hydro_tests(int id, const std::string& type, int full, std::string& config) {
    Verdict verdict = kAccepted;
    double score = type == "min" ? full : 0;
    for (int test = 0, tests = 1 + below(3); test < tests; ++test) {
      config += fmt::format("  - {{input: {0}-{1}.in, output: {0}-{1}.ans}}\n", id, test);
      TestOutcome& outcome = add_test(fmt::format("{}-{}", id, test));
      if (outcome.verdict == kWrongAnswer) outcome.share = below(4) / 4.0;
      if ((type == "min" && score == 0) || (type == "max" && score == full)) continue;
      const int worth = type == "sum" ? full / tests + (tests - test <= full % tests ? 1 : 0) : full;
      const double earned = std::floor(worth * outcome.share.value_or(outcome.verdict == kAccepted ? 1 : 0));
      score = type == "sum"   ? score + earned
              : type == "min" ? std::min(score, earned)
                              : std::max(score, earned);
      if (outcome.verdict != kAccepted) verdict = outcome.verdict;
    }
    return {verdict, score};
  }

 private:
  // The outcomes arrive in a random order, and only while they are awaited.
  double score_as(std::string_view format) {
    io::Unpacker unpacker({});
    const Package package =
        read_package(**std::ranges::find(all_formats(), format, &Format::name), {root_, "p"}, unpacker);
    EXPECT_FALSE(package.error) << package.error.value_or(Diagnostic{}).message;
    const Submission submission;
    const std::vector<bool> absent(package.tests.size());
    ScoreSheet sheet(package, submission, absent, false);
    std::vector<std::size_t> order(absent.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    for (const std::size_t test : order) {
      if (sheet.awaits(test)) sheet.record(test, outcomes_.at(package.tests[test].input));
    }
    const Grade whole = sheet.grade_so_far().groups[0];
    EXPECT_TRUE(whole.is_complete);
    return whole.score;
  }

  std::string root_;
  std::mt19937 random_{0};  // NOLINT(bugprone-random-generator-seed): each round has its own seed.
  std::map<std::string, TestOutcome> outcomes_;  // By input.
};

class LegacyScoreRules : public ScoreRules {
 protected:
  Result make_group(const std::string& folder, int depth) {
    const std::string on_reject = one_of({"break", "continue"});
    const std::string mode = one_of({"sum", "avg", "min", "max"});
    const std::string passing =
        one_of({"worst_error", "first_error", "always_accept", "accept_if_any_accepted"});
    const double accept_score = 1 + below(20);
    const double reject_score = below(2);
    write(folder + "/testdata.yaml",
          fmt::format("{{on_reject: {}, grader_flags: {} {}, accept_score: {}, reject_score: {}}}", on_reject,
                      mode, passing, accept_score, reject_score));
    std::vector<double> scores;
    std::size_t accepted = 0;
    for (int member = 0, members = 1 + below(3); member < members; ++member) {
      const std::string name = fmt::format("{}/{}", folder, member);
      const bool is_group = depth > 0 && below(3) > 0;
      Result result = is_group ? make_group(name, depth - 1) : Result{add_test(name).verdict};
      if (!is_group) result.score = result.verdict == kAccepted ? accept_score : reject_score;
      if (on_reject == "break" && accepted < scores.size()) continue;
      scores.push_back(result.score);
      accepted += result.verdict == kAccepted ? 1 : 0;
    }
    if (accepted < scores.size() && passing != "always_accept" &&
        (passing != "accept_if_any_accepted" || accepted == 0))
      return {kWrongAnswer, 0};
    const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
    const std::map<std::string, double> by_mode{{"sum", sum},
                                                {"avg", sum / static_cast<double>(scores.size())},
                                                {"min", std::ranges::min(scores)},
                                                {"max", std::ranges::max(scores)}};
    return {kAccepted, by_mode.at(mode)};
  }
};

TEST_F(LegacyScoreRules, Kattis) {
  compare("Kattis", [&] {
    write("problem.yaml", "type: scoring");
    return make_group("data/secret", 2).score;
  });
}

TEST_F(ScoreRules, KattisOf2025) {
  compare("Kattis", [&] {
    write("problem.yaml", "{problem_format_version: 2025-09, type: scoring}");
    const std::string whole = one_of({"sum", "sum", "min"});
    write("data/secret/test_group.yaml", "{max_score: 200, score_aggregation: " + whole + '}');
    std::vector<double> scores;
    std::set<int> failed;
    for (int group = 1, groups = 1 + below(4); group <= groups; ++group) {
      const std::string mode = one_of({"pass-fail", "sum", "min"});
      const double max_score = 1 + below(50);
      std::string required;
      bool is_run = true;
      for (const int other : some_before(group)) {
        required += fmt::format("secret/{}, ", other);
        is_run &= !failed.contains(other);
      }
      write(fmt::format("data/secret/{}/test_group.yaml", group),
            fmt::format("{{max_score: {}, score_aggregation: {}, require_pass: [{}]}}", max_score, mode,
                        required));
      const Result result = add_2025_tests(group, mode);
      if (result.verdict != kAccepted || !is_run) failed.insert(group);
      scores.push_back(is_run ? max_score * result.score : 0);
    }
    return whole == "sum" ? std::accumulate(scores.begin(), scores.end(), 0.0) : std::ranges::min(scores);
  });
}

TEST_F(ScoreRules, Hydro) {
  compare("Hydro", [&] {
    std::string config = "checker_type: testlib\nchecker: c.cc\nsubtasks:\n";
    double total = 0;
    std::set<int> failed;
    for (int id = 1, subtasks = 1 + below(4); id <= subtasks; ++id) {
      const std::string type = one_of({"min", "max", "sum"});
      const int full = 3 + below(40);
      const std::vector<int> required = some_before(id);
      config += fmt::format("- id: {}\n  type: {}\n  score: {}\n  if: [{}]\n  cases:\n", id, type, full,
                            fmt::join(required, ","));
      const auto [verdict, score] = add_hydro_tests(id, type, full, config);
      if (verdict != kAccepted) failed.insert(id);
      if (std::ranges::any_of(required, [&](int other) { return failed.contains(other); })) {
        failed.insert(id);
      } else {
        total += score;
      }
    }
    write("config.yaml", config);
    return total;
  });
}

TEST_F(ScoreRules, Polygon) {
  compare("Polygon", [&] {
    std::string tests;
    std::string groups;
    int number = 0;
    double total = 0;
    std::set<int> failed;
    for (int group = 1, count = 1 + below(4); group <= count; ++group) {
      const std::string policy = one_of({"each-test", "complete-group"});
      groups += fmt::format(R"(<group name="{}" points-policy="{}"><dependencies>)", group, policy);
      for (const int other : some_before(group)) {
        groups += fmt::format(R"(<dependency group="{}"/>)", other);
        if (failed.contains(other)) failed.insert(group);
      }
      groups += "</dependencies></group>";
      const bool is_run = !failed.contains(group);
      double earned = 0;
      for (int left = 1 + below(3); left > 0; --left) {
        const int points = 1 + below(20);
        tests += fmt::format(R"(<test method="manual" group="{}" points="{}"/>)", group, points);
        const bool passes = add_test(std::to_string(++number)).verdict == kAccepted;
        earned += passes ? points : 0;
        if (!passes) failed.insert(group);
      }
      total += is_run && (policy == "each-test" || !failed.contains(group)) ? earned : 0;
    }
    write("problem.xml", fmt::format(R"(<problem><judging><testset name="tests"><time-limit>1000</time-limit>
      <memory-limit>99999999</memory-limit><input-path-pattern>%d.in</input-path-pattern>
      <answer-path-pattern>%d.ans</answer-path-pattern><tests>{}</tests><groups>{}</groups></testset></judging>
      <assets><checker type="testlib"><source path="c.cpp"/></checker></assets></problem>)",
                                     tests, groups));
    return total;
  });
}

}  // namespace

}  // namespace casemill
