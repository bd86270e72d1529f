#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <unordered_set>
#include <vector>
#include "io/base/stopwatch.h"

namespace casemill::io {

struct TreeSample {
  std::vector<pid_t> processes;
  std::uint64_t threads = 0;
  double cpu_seconds = 0;  // Includes the time of the children that the processes have waited for.
  std::uint64_t resident_bytes = 0;
  bool is_busy = false;  // Some process has run since the last sample, or waits for a core or a disk.
};

// Whether a process or a thread descends from the calling process.
[[nodiscard]] bool is_descendant(pid_t process);

// Finds the calling process's descendants in /proc. One thread at a time.
class ProcessTree {
 public:
  [[nodiscard]] TreeSample sample();
  // Forgets the descendants so far, but not the other processes, which would cost a millisecond to look at
  // again.
  void start_afresh();

  // The CPU time of every process that a sample has seen, dead or alive. The kernel credits nobody with the
  // time of a child whose parent ignores SIGCHLD, so this is the only record of it.
  [[nodiscard]] double cpu_seconds_seen() const;

 private:
  // Each descendant's own clock ticks, by its number and start time, which together are never reused.
  std::map<std::pair<pid_t, std::uint64_t>, std::uint64_t> members_;
  std::uint64_t ticks_seen_ = 0;
  // Processes that are known not to be descendants. Skipping them keeps a sample cheap on a busy machine.
  std::unordered_set<pid_t> unrelated_;
  Stopwatch since_sample_;
};

}  // namespace casemill::io
