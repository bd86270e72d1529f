#pragma once

#include <sys/types.h>

#include <array>
#include <utility>

#include "io/process/run.h"

namespace casemill::io {

// Starts the programs of a warden, each in a process group of its own. If this process dies, even from
// SIGKILL, the kernel kills the most recent group.
//
// Requires: this process has one thread and no signal handlers. Every member throws SystemError.
class Spawner {
 public:
  Spawner();

  // Returns once the program's own code has been loaded.
  [[nodiscard]] pid_t launch(const Run& run, const File& output, const File& errors);

 private:
  void limit_stack(std::uint64_t memory_bytes);

  File empty_input_ = File::open("/dev/null");
  std::pair<File, File> lifeline_ = File::pipe();
  std::uint64_t stack_is_set_for_ = 0;
};

}  // namespace casemill::io
