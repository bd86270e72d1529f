#pragma once

// Running other people's programs under limits. This is no sandbox.
//
// Each program is started by a warden: a second casemill process that adopts all its orphans. So the whole
// tree can be measured and killed, even processes that left their session. A warden also sees its socket
// close, so it kills the tree even when casemill dies of SIGKILL.

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "io/base/file.h"
#include "io/base/termination.h"
#include "io/process/command_line.h"

namespace casemill::io {

struct RunLimits {
  double cpu_seconds = 0;
  double wall_seconds = 0;
  std::uint64_t memory_bytes = 0;  // Resident, summed over the tree. The stack may use all of it.
  std::uint64_t output_bytes = 0;
};

struct RunUsage {
  enum class Stop { kNone, kCpuTime, kWallTime, kMemory, kOutput };

  Stop stop = Stop::kNone;  // The limit for which it was killed.
  int exit_code = 0;
  int signal = 0;
  int start_error = 0;
  double cpu_seconds = 0;
  double wall_seconds = 0;
  std::uint64_t peak_bytes = 0;
};

struct RunResult : RunUsage {
  std::string error_tail;  // The end of its standard error.
  std::string error_head;  // The start.

  [[nodiscard]] bool succeeded() const { return stop == Stop::kNone && exit_code == 0 && signal == 0; }
};

// One warden process, which runs one program at a time. One thread at a time.
class Warden {
 public:
  // Requires: this program's main function calls serve_if_warden. Throws SystemError.
  Warden();
  ~Warden();

  // Runs `command` on `input` and passes its standard output to `consume` as it comes. When this returns
  // or throws, none of the program's processes is left.
  //
  // Requires: command[0] is a path.
  // Throws:   Error if the program cannot be started, and whatever `consume` throws.
  RunResult run(const CommandLine& command, const File& input, const RunLimits& limits,
                const std::function<void(std::string_view)>& consume);

 private:
  void request_stop() const;
  [[nodiscard]] RunUsage await_usage() const;
  void dismiss() const;

  File socket_;
  pid_t process_ = 0;
  std::optional<Cleanup> cleanup_;
};

// If this process was started as a warden, does that job and exits.
void serve_if_warden(int argc, char** argv);

}  // namespace casemill::io
