#pragma once

// Temporary files carry their maker in their names, so that what a killed run left can be told from what a
// living one is using. A free lock alone does not show that: on NFS, another machine's lock may be invisible.

#include <string>
#include <string_view>

namespace casemill::io {

// "BOOT-PROCESS-", for this process and this boot of this machine.
[[nodiscard]] const std::string& owner_stamp();

// True only if `text` starts with a stamp from this boot of this machine, and no process has its number.
[[nodiscard]] bool has_owner_ended(std::string_view text);

}  // namespace casemill::io
