#pragma once

#include <span>

#include "io/process/warden.h"

namespace casemill::io {

// The two named pipes between a manager and one process of a solution.
struct FifoPair {
  std::string to_solution;
  std::string to_manager;
};

// Waits for a manager and the processes of a solution, which open the named pipes by themselves. The first
// warden has the manager, and each other has the process with that pair of pipes. The results are in the same
// order.
//
// If a process fails, other than by writing to a closed pipe, all the others are stopped. No program is left
// waiting to open a pipe whose other user has ended.
//
// Requires: every warden has been started. Throws as Warden does.
[[nodiscard]] std::vector<RunResult> await_communication(std::span<Warden* const> wardens,
                                                         std::span<const FifoPair> fifos);

}  // namespace casemill::io
