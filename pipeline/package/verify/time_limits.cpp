#include "pipeline/package/verify/time_limits.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill::package {
namespace {

bool has_bound(const Package& package, const Submission& submission, std::size_t test,
               bool Expectation::*bound) {
  return package.any_expectation(
      submission, [&](const Expectation& expected) { return expected.*bound && expected.covers(test); });
}

bool has_timed_out(const Outcome& outcome) { return outcome.verdict == Verdict::kTimeLimit; }

// It was stopped for its wall time, so its CPU time says nothing.
bool was_idle(const Record& record, std::size_t test) {
  const Outcome& outcome = record.sheet.outcome(test);
  return has_timed_out(outcome) && outcome.cpu_seconds < record.limit_on(test);
}

// Requires: there is one.
const Outcome& slowest_among(const Record& record, const std::vector<std::size_t>& tests) {
  return record.sheet.outcome(
      std::ranges::max(tests, {}, [&](std::size_t test) { return record.sheet.outcome(test).cpu_seconds; }));
}

void raise_floor(TimeRange& range, const Outcome& outcome) {
  range = range.within(
      {.lowest = outcome.cpu_seconds, .lowest_is_open = has_timed_out(outcome) && outcome.was_stopped});
}

void lower_ceiling(TimeRange& range, double seconds, bool is_open) {
  range = range.within({.highest = seconds, .highest_is_open = is_open});
}

// Some test must time out, so the limit must stay below the time of the slowest that has been run.
void keep_one_slow(TimeRange& range, const Record& record, const Expectation& expected,
                   const std::vector<std::size_t>& tests) {
  if (tests.empty() || std::ranges::any_of(tests, [&](std::size_t test) { return was_idle(record, test); }))
    return;
  const Outcome& slowest = slowest_among(record, tests);
  if (is_failure(slowest.verdict) && !has_timed_out(slowest)) return;
  const std::size_t in_scope =
      expected.scope.empty() ? record.package.tests.size() : std::ranges::count(expected.scope, true);
  lower_ceiling(range, slowest.cpu_seconds, slowest.was_stopped || tests.size() < in_scope);
}

// A witness is a test that gets a required verdict other than TLE. The limit must leave time for one.
void narrow_by(TimeRange& range, const Record& record, const Expectation& expected) {
  const std::vector<std::size_t> tests = record.tests_under(expected);
  const bool has_score = expected.score || expected.is_partial;
  const Outcome* quickest_witness = nullptr;
  for (const std::size_t test : tests) {
    const Outcome& outcome = record.sheet.outcome(test);
    if (!expected.permitted.has(Verdict::kTimeLimit) || (has_score && !has_timed_out(outcome)))
      raise_floor(range, outcome);
    if (has_score && has_timed_out(outcome) && !was_idle(record, test))
      lower_ceiling(range, outcome.cpu_seconds, true);
    const bool is_witness = !has_timed_out(outcome) && expected.required.has(outcome.verdict);
    if (is_witness && (quickest_witness == nullptr || outcome.cpu_seconds < quickest_witness->cpu_seconds))
      quickest_witness = &outcome;
  }
  if (!expected.required.has(Verdict::kTimeLimit)) {
    if (quickest_witness != nullptr) raise_floor(range, *quickest_witness);
  } else if (quickest_witness == nullptr && expected.required != kAnyOutcome) {
    keep_one_slow(range, record, expected, tests);
  }
}

}  // namespace

bool bounds_limit_below(const Package& package, const Submission& submission, std::size_t test) {
  return has_bound(package, submission, test, &Expectation::bounds_limit_below);
}

bool bounds_limit_above(const Package& package, const Submission& submission, std::size_t test) {
  return has_bound(package, submission, test, &Expectation::bounds_limit_above);
}

std::optional<double> slowest_good_time(const Record& record) {
  std::optional<double> slowest;
  for (const std::size_t test : record.tests_under({})) {
    const Outcome& outcome = record.sheet.outcome(test);
    if (outcome.verdict != Verdict::kNotRun && !has_timed_out(outcome) &&
        bounds_limit_below(record.package, record.submission, test))
      slowest = std::max<double>(slowest.value_or(0), outcome.cpu_seconds);
  }
  return slowest;
}

double infer_time_limit(const Timing& timing, double slowest_good_seconds) {
  const double steps =
      std::max(1.0, std::ceil(slowest_good_seconds * timing.margin_below / timing.resolution));
  return std::round(steps * timing.resolution * 1e6) / 1e6;  // So that three tenths are 0.3.
}

void narrow(TimeRange& range, const Record& record) {
  for (const std::size_t index : record.submission.expectations)
    narrow_by(range, record, record.package.expectations[index]);
}

std::string margin_warning(const Record& record) {
  const Timing& timing = record.package.timing;
  const double limit = record.limit_on(0);
  const std::string file = io::printable(record.submission.source.given);
  if (const auto seconds = slowest_good_time(record);
      seconds && *seconds * timing.margin_below > limit * (1 + 1e-6))
    return fmt::format("{} takes {}, and the time limit should be {} times that", file,
                       io::duration(*seconds), timing.margin_below);
  for (const std::size_t index : record.submission.expectations) {
    const Expectation& expected = record.package.expectations[index];
    const std::vector<std::size_t> tests = record.tests_under(expected);
    if (!expected.bounds_limit_above || tests.empty()) continue;
    const Outcome& slowest = slowest_among(record, tests);
    if (has_timed_out(slowest) && !slowest.was_stopped && slowest.cpu_seconds < limit * timing.margin_above)
      return fmt::format("{} takes {}, and should take {} times the limit on some test", file,
                         io::duration(slowest.cpu_seconds), timing.margin_above);
  }
  return "";
}

}  // namespace casemill::package
