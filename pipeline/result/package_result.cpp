#include "pipeline/result/package_result.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/base/wording.h"

namespace casemill {
namespace {

bool has_failed(const Cell& cell) { return is_failure(cell.verdict); }

bool has_one_failure(const SubmissionResult& submission) {
  return std::ranges::count_if(submission.cells, has_failed) == 1;
}

bool has_run_all(const SubmissionResult& submission) {
  return std::ranges::count(submission.cells, Verdict::kNotRun, &Cell::verdict) == 0;
}

}  // namespace

double SubmissionResult::slowest_seconds() const {
  return cells.empty() ? 0 : std::ranges::max(cells, {}, &Cell::cpu_seconds).cpu_seconds;
}

bool SubmissionResult::has_stopped_early() const {
  return !has_run_all(*this) && std::ranges::any_of(cells, &Cell::was_run);
}

TimeRange TimeRange::within(const TimeRange& other) const {
  const TimeRange& floor = other.lowest > lowest ? other : *this;
  const TimeRange& ceiling = other.highest && (!highest || *other.highest < *highest) ? other : *this;
  return {floor.lowest, ceiling.highest, floor.lowest_is_open, ceiling.highest_is_open};
}

std::uint64_t PackageResult::count(Standing standing) const {
  return std::ranges::count(submissions, standing, &Finding::standing) +
         std::ranges::count(findings, standing, &Finding::standing);
}

Severity PackageResult::severity() const {
  if (!errors.empty()) return Severity::kJobNotDone;
  return count(Standing::kUnexpected) > 0 ? Severity::kBadData : Severity::kNone;
}

std::vector<DecisiveTest> PackageResult::decisive_tests() const {
  std::map<std::size_t, std::vector<std::size_t>> by_test;
  for (std::size_t index = 0; index < submissions.size(); ++index) {
    const std::vector<Cell>& cells = submissions[index].cells;
    if (has_one_failure(submissions[index]) && has_run_all(submissions[index]))
      by_test[std::ranges::find_if(cells, has_failed) - cells.begin()].push_back(index);
  }
  std::vector<DecisiveTest> catches;
  catches.reserve(by_test.size());
  for (auto& [test, caught] : by_test) catches.push_back({test, std::move(caught)});
  return catches;
}

std::uint64_t PackageResult::stopped_at_first_failure() const {
  return std::ranges::count_if(submissions, [](const SubmissionResult& submission) {
    return has_one_failure(submission) && !has_run_all(submission);
  });
}

FileResult PackageResult::as_file_result() const {
  FileResult file{.input = name, .bytes = bytes, .seconds = seconds};
  for (const Diagnostic& error : errors)
    file.fail({Severity::kJobNotDone, error.place + ": " + error.message});
  if (const std::uint64_t unexpected = count(Standing::kUnexpected); unexpected > 0)
    file.fail({Severity::kBadData, io::counted(unexpected, "unexpected result")});
  return file;
}

// Adding 0 turns -0 into 0.
std::string score_text(double score) { return fmt::format("{:.10g}", score + 0.0); }

}  // namespace casemill
