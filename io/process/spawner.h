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

  // Readable while a system call of a program waits for a CallArbiter. Closed until a run has a ruleset. From
  // then on, every run must have one.
  [[nodiscard]] const File& waiting_calls() const { return waiting_calls_; }

 private:
  void enter_sandbox();
  void limit_stack(std::uint64_t memory_bytes);

  File empty_input_ = File::open("/dev/null");
  std::pair<File, File> lifeline_ = File::pipe();
  File waiting_calls_;
  std::uint64_t stack_is_set_for_ = 0;
};

}  // namespace casemill::io
