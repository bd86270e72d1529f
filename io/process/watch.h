#pragma once

#include <optional>

#include "io/process/launcher.h"
#include "io/process/warden_protocol.h"

namespace casemill::io {

// Runs one program from its start until its last descendant is gone, and holds it to its limits.
// Gives nothing if the run was abandoned: `socket` was closed, or a signal other than SIGCHLD came.
//
// Requires: this process adopts orphans, and has no other child. `signals` is a signalfd that never blocks.
[[nodiscard]] std::optional<Reply> watch_run(Request& request, Launcher& launcher, const File& socket,
                                             const File& signals);

// Requires: this process adopts orphans.
void kill_descendants();

}  // namespace casemill::io
