#pragma once

// The name of a temporary file includes a stamp that identifies its process, so that a later run can remove
// the files of a killed run. A lock is not enough: on NFS, another machine's lock may be invisible.

#include <string>
#include <string_view>

namespace casemill::io {

// Returns "BOOT_ID-PID-" for this process.
[[nodiscard]] const std::string& owner_stamp();

// Returns true if `text` starts with the stamp of a process that ran during this boot and has exited.
[[nodiscard]] bool has_owner_exited(std::string_view text);

}  // namespace casemill::io
