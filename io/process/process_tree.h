#pragma once

#include <sys/types.h>

#include <cstdint>
#include <unordered_set>
#include <vector>

namespace casemill::io {

struct TreeSample {
  std::vector<pid_t> processes;
  double cpu_seconds = 0;  // Theirs, and that of the children they have waited for.
  std::uint64_t resident_bytes = 0;
};

// Finds the calling process's descendants in /proc. One thread at a time. Sample often or start afresh,
// since process numbers are reused.
class ProcessTree {
 public:
  [[nodiscard]] TreeSample sample();

 private:
  // Known not to be descendants. Skipping them keeps a sample cheap on a busy machine.
  std::unordered_set<pid_t> strangers_;
};

}  // namespace casemill::io
