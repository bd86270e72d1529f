#pragma once

// Plain values that describe one run of a program, and how it ended.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "io/base/file.h"
#include "io/process/access.h"
#include "io/process/command_line.h"

namespace casemill::io {

// Each limit applies to the whole process tree of the program.
struct RunLimits {
  double cpu_seconds = 0;
  double wall_seconds = 0;         // Time spent suspended does not count.
  std::uint64_t memory_bytes = 0;  // Resident. The stack may use all of it.
  std::uint64_t output_bytes = 0;

  [[nodiscard]] std::uint64_t disk_bytes() const { return std::max(output_bytes, kLeastDiskLimit); }
};

enum class OutputRoute {
  // Standard output is a pipe that the warden copies, so a full disk cannot pass for a short output.
  kRelayed,
  // The program writes straight to the descriptor, with no limit. This is for a pipe to another program.
  kDirect,
  // The output is a file that the program creates. The output limit applies to each file that it writes.
  kOwnFile,
};

inline constexpr std::uint64_t kLargestInMemory = 1 << 20;

struct Run {
  CommandLine command;                   // Starts with a path, which is relative to `directory`.
  std::string directory;                 // Empty for casemill's working directory.
  std::vector<std::string> environment;  // "NAME=VALUE" settings, added to casemill's environment.
  const File* input = nullptr;           // Null for an empty input.
  const File* output = nullptr;          // If null, only an excerpt of the output is kept.
  // If set, `output` is in memory. An output that outgrows kLargestInMemory is moved to a new file at this
  // path.
  std::string spill_path;
  OutputRoute route = OutputRoute::kRelayed;
  // Texts that show a crash or an exception. All of standard error is searched for them.
  std::vector<std::string> error_signs;
  RunLimits limits;
  Access access;

  // The launcher sets these two, unless the sandbox is off.
  const File* ruleset = nullptr;
  std::vector<std::string> allowed;  // See Sandbox::Paths.
};

// The first and the last bytes of a stream. The two overlap if the stream is short.
struct Excerpt {
  static constexpr std::size_t kLongest = 8192;

  std::string head;
  std::string tail;
};

struct RunUsage {
  enum class Stop { kNone, kCpuTime, kWallTime, kMemory, kOutput, kDisk, kProcesses, kOnRequest };

  Stop stop = Stop::kNone;  // Why the program was killed.
  int exit_code = 0;
  int signal = 0;
  Refusal refusal = Refusal::kNone;
  int helper_signal = 0;  // Set if a descendant crashed after outliving its parent.
  double cpu_seconds = 0;
  double wall_seconds = 0;
  double busy_seconds = 0;  // The wall time in which the program ran, or waited for a core or a disk.
  std::uint64_t peak_bytes = 0;
  std::uint64_t printed_bytes = 0;  // On standard error and a relayed output together.
  // The program left behind an idle process that held its output open, and that process was killed.
  bool left_output_open = false;
  bool has_spilled = false;  // The output is at Run::spill_path.

  [[nodiscard]] bool has_exited() const { return stop == Stop::kNone && signal == 0; }
  [[nodiscard]] bool succeeded() const { return has_exited() && exit_code == 0; }
};

struct RunResult : RunUsage {
  Excerpt output;
  Excerpt errors;
  // Standard error from the line with the first error sign onwards, shortened. Empty if there was no sign.
  std::string error_report;
};

}  // namespace casemill::io
