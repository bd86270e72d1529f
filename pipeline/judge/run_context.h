#pragma once

#include <atomic>
#include <vector>

#include "pipeline/programs/build_cache.h"
#include "pipeline/result/file_result.h"
#include "pipeline/schedule/scheduler.h"

namespace casemill {

// What all the jobs of one command share.
struct RunContext {
  explicit RunContext(int jobs, Scheduler::LauncherFactory make_launcher = io::make_launcher)
      : scheduler(jobs, std::move(make_launcher)), builds(scratch, scheduler.max_slots()) {}

  // The stages that took any time.
  [[nodiscard]] std::vector<StageTime> stages() const {
    std::vector<StageTime> all{{"compile", builds.seconds()},
                               {"generate", generating},
                               {"read", reading},
                               {"validate", validating},
                               {"run", running},
                               {"judge", judging},
                               {"trace", tracing}};
    std::erase_if(all, [](const StageTime& stage) { return stage.seconds == 0; });
    return all;
  }

  const io::ScratchDirectory scratch;
  Scheduler scheduler;
  BuildCache builds;
  // If the working directory holds tests, a solution that opens files by name could damage them. So a
  // solution built from source then runs in a fresh directory. A command does not, because it may name files
  // here.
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
