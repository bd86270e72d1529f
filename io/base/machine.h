#pragma once

#include <optional>
#include <string>

namespace casemill::io {

// Counts the cores allowed by CPU affinity and the cgroup's quota. oneTBB 2021.8 ignores the quota.
[[nodiscard]] int usable_cores();

// Returns the smallest CPU quota, rounded up to whole cores, among the cgroups in `membership` (the text of
// /proc/self/cgroup) and their ancestors. `root` is the cgroup mount point.
[[nodiscard]] std::optional<int> cgroup_cores(const std::string& membership, const std::string& root);

// Caps `wanted` threads, including the caller, at what the process and address-space limits allow. It starts
// the threads to find out, which takes tens of microseconds each, and caches a success.
[[nodiscard]] int within_thread_limits(int wanted);

// Caps `wanted` workers so that each can keep `descriptors_each` files open. Returns at least 1.
[[nodiscard]] int within_descriptor_limit(int wanted, int descriptors_each);

}  // namespace casemill::io
