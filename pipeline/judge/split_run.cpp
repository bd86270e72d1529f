#include "pipeline/judge/split_run.h"

#include <algorithm>
#include <atomic>
#include <future>

namespace casemill {
namespace {

// More parts even out the load, but each pays for the solution's start.
constexpr int kPartsAJob = 4;
constexpr double kCheapStartSeconds = 0.03;

struct Part {
  CaseRange range;
  std::optional<SolutionRun> run;
};

// Returns whether all of them succeeded.
bool run_parts(Harness& harness, const CaseIndex& index, std::span<Part> parts) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> all_succeeded = true;
  const auto work = [&] {
    for (std::size_t part = next++; part < parts.size() && all_succeeded; part = next++) {
      const SolutionRun& run =
          parts[part].run.emplace(harness.run_once(index.cut(parts[part].range, harness.scratch()).path()));
      if (run.verdict != Status::kOk) all_succeeded = false;
    }
  };
  std::vector<std::future<void>> helpers(std::min<std::size_t>(harness.jobs(), parts.size()));
  for (auto& helper : helpers) helper = std::async(std::launch::async, work);
  for (auto& helper : helpers) helper.get();
  return all_succeeded;
}

SolutionRun join(Harness& harness, std::span<const Part> parts) {
  SolutionRun joined{io::ScratchPath(harness.scratch())};
  io::File output = io::File::create(joined.output.path());
  for (const Part& part : parts) {
    const SolutionRun& run = part.run.value();
    copy_renumbered(run.output.path(), 0, UINT64_MAX, static_cast<std::int64_t>(part.range.first - 1),
                    output);
    joined.usage = {joined.usage.cpu_seconds + run.usage.cpu_seconds,
                    std::max(joined.usage.peak_bytes, run.usage.peak_bytes)};
  }
  output.close();
  return joined;
}

}  // namespace

std::optional<SolutionRun> run_split(Harness& harness, const CaseIndex& index,
                                     std::vector<std::string>& notes) {
  if (index.cases() < 2) return {};
  if (!index.can_cut()) {
    notes.emplace_back("run unsplit: a part of it would not be a valid input");
    return {};
  }

  std::array<Part, 3> trial{{{{1, 2}}, {{1, 1}}, {{2, 2}}}};
  if (!run_parts(harness, index, trial)) return {};
  const SolutionRun apart = join(harness, std::span(trial).subspan(1));
  if (compare_outputs(io::File::open(trial[0].run.value().output.path()), io::File::open(apart.output.path()),
                      {.is_exact = true})) {
    notes.emplace_back("run unsplit: its first two cases give different output together and apart");
    return {};
  }

  std::vector<Part> parts;
  parts.push_back(std::move(trial[0]));
  const int parts_a_job = apart.usage.cpu_seconds / 2 < kCheapStartSeconds ? kPartsAJob : 1;
  for (const CaseRange range :
       index.divide({3, index.cases()}, static_cast<std::uint64_t>(harness.jobs()) * parts_a_job))
    parts.push_back({range});
  if (!run_parts(harness, index, std::span(parts).subspan(1))) return {};

  SolutionRun joined = join(harness, parts);
  const std::uint64_t output_bytes = io::File::open(joined.output.path()).status().st_size;
  if (harness.is_near_time_limit(joined.usage.cpu_seconds) || output_bytes > harness.settings().output_bytes)
    return {};
  return joined;
}

}  // namespace casemill
