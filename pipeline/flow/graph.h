#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/flow/stages.h"

namespace casemill {

// Optional progress reporting. Either member may be null.
struct Progress {
  // Called serially, in input order. It may add a failure to the result, but must not throw.
  std::function<void(FileResult&)> on_result;
  std::atomic<std::uint64_t>* bytes_done = nullptr;

  void announce(FileResult& result) const {
    if (on_result) on_result(result);
  }
  void add_bytes(std::uint64_t bytes) const {
    if (bytes_done != nullptr) *bytes_done += bytes;
  }
};

struct FlowOptions {
  int jobs = 1;
  std::size_t window_size = io::ReadOptions{}.window_size;
  // Files up to this size are read whole by a worker, which is cheaper than mapping them.
  std::size_t largest_unmapped = std::size_t{256} << 10;
  Progress progress;
};

struct FlowResult {
  std::vector<FileResult> files;  // One for each input, in order.
  std::vector<StageTime> stages;
};

// Runs every file through the flow graph. A failure in one file never stops the others, and only the timings
// depend on the number of jobs.
[[nodiscard]] FlowResult run_flow(std::span<const io::TestFile> files, const Stages& stages,
                                  const FlowOptions& options);

// Starts `work` for the indices 0 to count - 1 in order, on up to `jobs` threads. Rethrows any exception.
void run_in_parallel(std::size_t count, int jobs, const std::function<void(std::size_t)>& work);

}  // namespace casemill
