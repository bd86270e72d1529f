// Joins the reports of shards, or of separate runs, into one.
#include <fmt/format.h>

#include <algorithm>

#include "io/base/file.h"
#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "pipeline/report/report.h"

namespace casemill {
namespace {

// Also sorts the reports by shard.
void expect_every_shard_once(std::vector<Report>& reports) {
  const auto index_of = [](const Report& report) { return report.shard.value().index; };
  if (!std::ranges::all_of(reports, [](const Report& report) { return report.shard.has_value(); })) {
    throw io::Error("cannot merge the reports of shards with that of a whole run");
  }
  std::ranges::stable_sort(reports, {}, index_of);
  const io::Shard first = reports[0].shard.value();
  for (const Report& report : reports) {
    const io::Shard& shard = report.shard.value();
    if (shard.count != first.count)
      throw io::Error(fmt::format("cannot merge a shard of {} with a shard of {}", first.count, shard.count));
    if (shard.inputs != first.inputs && !shard.inputs.empty() && !first.inputs.empty()) {
      throw io::Error(fmt::format("shards {} and {} were run on different inputs", first.index, shard.index));
    }
  }
  if (const auto twin = std::ranges::adjacent_find(reports, {}, index_of); twin != reports.end()) {
    throw io::Error(fmt::format("shard {} of {} is repeated", index_of(*twin), first.count));
  }
  if (reports.size() == first.count) return;
  std::uint64_t missing = 1;
  while (missing <= reports.size() && index_of(reports[missing - 1]) == missing) ++missing;
  const std::uint64_t others = first.count - reports.size() - 1;
  throw io::Error(fmt::format("shard {} of {} is missing{}", missing, first.count,
                              others > 0 ? fmt::format(", and {} more", others) : ""));
}

void merge_into(Report& merged, Report& part, bool ran_in_parallel) {
  if (part.command != merged.command || part.problem != merged.problem) {
    throw io::Error(io::printable(fmt::format("cannot merge a report of \"{} {}\" with one of \"{} {}\"",
                                              merged.command, merged.problem, part.command, part.problem)));
  }
  if (merged.benchmark || part.benchmark)
    throw io::Error("the timings of separate benchmarks cannot be merged");
  merged.jobs = std::max(merged.jobs, part.jobs);
  if (part.kernel != merged.kernel) merged.kernel = "mixed";
  if (part.solution != merged.solution) merged.solution = "mixed";
  if (part.time_limit != merged.time_limit) merged.time_limit.reset();
  merged.seconds = ran_in_parallel ? std::max(merged.seconds, part.seconds) : merged.seconds + part.seconds;
  for (const StageTime& stage : part.stages) {
    const auto known = std::ranges::find(merged.stages, stage.name, &StageTime::name);
    if (known == merged.stages.end())
      merged.stages.push_back(stage);
    else
      known->seconds += stage.seconds;
  }
  std::ranges::move(part.files, std::back_inserter(merged.files));
  std::ranges::move(part.packages, std::back_inserter(merged.packages));
  if (merged.programs_cpu_seconds) *merged.programs_cpu_seconds += part.programs_cpu_seconds.value_or(0);
  if (merged.audit && part.audit) merged.audit->merge(*part.audit);
}

}  // namespace

Report merge_reports(std::vector<Report> reports) {
  const bool are_shards =
      std::ranges::any_of(reports, [](const Report& report) { return report.shard.has_value(); });
  if (are_shards) expect_every_shard_once(reports);
  Report merged = std::move(reports[0]);
  for (Report& part : std::span(reports).subspan(1)) merge_into(merged, part, are_shards);
  merged.shard.reset();
  std::ranges::stable_sort(merged.files, io::natural_less, &FileResult::input);
  std::ranges::stable_sort(merged.packages, io::natural_less, &PackageResult::name);
  return merged;
}

}  // namespace casemill
