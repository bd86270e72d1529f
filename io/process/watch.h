#pragma once

#include <optional>

#include "io/process/process_tree.h"
#include "io/process/spawner.h"
#include "io/process/warden_protocol.h"

namespace casemill::io {

// Runs one program until its last descendant is gone, and enforces its limits. Returns nothing if the run was
// abandoned, because `socket` was closed or a signal other than SIGCHLD arrived.
//
// Requires: this process adopts orphans, and has no other child. `signals` is a signalfd that never blocks.
[[nodiscard]] std::optional<Reply> watch_run(Request& request, Spawner& spawner, ProcessTree& tree,
                                             const File& socket, const File& signals);

// Requires: this process adopts orphans.
void kill_descendants();

}  // namespace casemill::io
