#pragma once

#include <optional>
#include <string>

namespace casemill::io {

// The cores that affinity and the cgroup's quota allow. oneTBB 2021.8 knows only the first.
[[nodiscard]] int usable_cores();

// The tightest CPU quota, rounded up to whole cores, of the groups in `membership` (the text of
// /proc/self/cgroup) and their ancestors, under the mount point `root`.
[[nodiscard]] std::optional<int> cgroup_cores(const std::string& membership, const std::string& root);

// How many descriptors this process may have open.
[[nodiscard]] int descriptor_limit();

}  // namespace casemill::io
