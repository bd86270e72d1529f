#include "pipeline/report/package_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill {
namespace {

std::string line_of(const PackageResult& package, const Finding& finding) {
  std::string text = finding.text;
  std::ranges::replace_if(
      text, [](char byte) { return byte == '\t' || byte == '\n'; }, ' ');
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", io::printable(package.name), io::printable(finding.file),
                     name_of(finding.verdict), finding.score ? score_text(*finding.score) : "-",
                     name_of(finding.standing), text);
}

std::string range_text(const TimeRange& range) {
  const std::string lowest = (range.lowest_is_open ? "more than " : "") + io::duration(range.lowest);
  if (!range.highest) return fmt::format("any from {} up keeps every expectation", lowest);
  const std::string highest = (range.highest_is_open ? "at least " : "") + io::duration(*range.highest);
  if (range.lowest < *range.highest)
    return fmt::format("any from {} to {} keeps every expectation", lowest, highest);
  return fmt::format(
      "none is known to keep every expectation: one submission needs {}, and one that should time out takes "
      "{}",
      lowest, highest);
}

std::size_t count_tests_run(const PackageResult& package) {
  std::size_t count = 0;
  for (std::size_t test = 0; test < package.tests.size(); ++test)
    count += std::ranges::any_of(package.submissions,
                                 [&](const SubmissionResult& row) { return row.cells[test].was_run(); })
                 ? 1
                 : 0;
  return count;
}

// "11 ok, 1 unexpected, 2 skipped".
std::string tally_text(std::span<const PackageResult> packages) {
  std::vector<std::string> parts;
  for (const Standing standing : {Standing::kOk, Standing::kUnexpected, Standing::kSkipped}) {
    std::uint64_t count = 0;
    for (const PackageResult& package : packages) count += package.count(standing);
    if (count > 0 || standing == Standing::kOk)
      parts.push_back(fmt::format("{} {}", count, name_of(standing)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

std::string result_lines(const PackageResult& package) {
  std::string lines;
  for (const SubmissionResult& submission : package.submissions) lines += line_of(package, submission);
  for (const Finding& finding : package.findings) lines += line_of(package, finding);
  return lines;
}

std::string time_limit_text(const PackageResult& package) {
  if (!package.time_limit) return "";
  return fmt::format("time limit {} s ({}){}", *package.time_limit, io::printable(package.time_limit_origin),
                     package.workable_limits ? "; " + range_text(*package.workable_limits) : "");
}

std::string package_summary(const PackageResult& package) {
  if (package.is_part) {
    return fmt::format("only a part was judged, {} on {} of {}: {}",
                       io::counted(package.submissions.size(), "submission"), count_tests_run(package),
                       io::counted(package.tests.size(), "test"), tally_text({&package, 1}));
  }
  const auto stopped = std::ranges::count_if(package.submissions, &SubmissionResult::has_stopped_early);
  return fmt::format(
      "{} on {}, {} validated: {}{}", io::counted(package.submissions.size(), "submission"),
      io::counted(package.tests.size(), "test"),
      package.inputs_validated == package.tests.size() ? "all" : fmt::to_string(package.inputs_validated),
      tally_text({&package, 1}),
      stopped > 0 ? fmt::format("; {} stopped early, and --all runs every test", stopped) : "");
}

std::string contest_summary(const Report& report) {
  const auto unjudged = std::ranges::count(report.packages, Severity::kJobNotDone, &PackageResult::severity);
  return fmt::format(
      "{}{}{} in {}: {}{}", std::ranges::any_of(report.packages, &PackageResult::is_part) ? "a part of " : "",
      io::counted(report.packages.size(), "package"),
      report.shard ? fmt::format(" of shard {}/{}", report.shard->index, report.shard->count) : "",
      io::duration(report.seconds), tally_text(report.packages),
      unjudged > 0 ? fmt::format("; {} could not be fully judged", io::counted(unjudged, "package")) : "");
}

std::string_view short_name_of(const SubmissionResult& submission) {
  const std::string_view file = submission.file;
  return file.starts_with("submissions/") || file.starts_with("solutions/") ? file.substr(file.find('/') + 1)
                                                                            : file;
}

}  // namespace casemill
