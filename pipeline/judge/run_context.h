#pragma once

#include <atomic>
#include <optional>

#include "io/base/scratch_directory.h"
#include "io/cache/cache.h"
#include "io/process/sandbox.h"
#include "pipeline/programs/build_cache.h"
#include "pipeline/result/file_result.h"
#include "pipeline/schedule/scheduler.h"

namespace casemill {

// How the programs of one command are run.
struct RunPolicy {
  int jobs = 1;
  // Empty if the sandbox is off. The context adds the toolchains, its scratch directory and the cache.
  std::optional<io::Sandbox::Paths> sandbox;
  std::string refusal_of_guests;  // If set, it is why only the user's own programs may run.
  std::string cache_folder;       // Empty if the cache is off.
  std::uint64_t cache_bytes = 0;
};

// What all the jobs of one command share.
struct RunContext {
  // Tests pass `make_launcher` to replace the real launcher.
  explicit RunContext(const RunPolicy& policy, const Scheduler::LauncherFactory& make_launcher = {});

  // The stages that took any time.
  [[nodiscard]] std::vector<StageTime> stages() const;

  const io::ScratchDirectory scratch;
  const std::unique_ptr<const io::Sandbox> sandbox;  // Null if it is off.
  io::Cache cache;
  Scheduler scheduler;
  BuildCache builds;

  // If the working directory holds tests, a solution built from source starts in its fresh directory, where
  // it can write files. A command does not, because it may name files here.
  bool is_among_tests = false;

  // Seconds, summed over slots.
  std::atomic<double> generating = 0;
  std::atomic<double> reading = 0;
  std::atomic<double> validating = 0;
  std::atomic<double> running = 0;
  std::atomic<double> judging = 0;
  std::atomic<double> tracing = 0;
};

}  // namespace casemill
