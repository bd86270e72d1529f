#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <span>
#include <string>

namespace casemill::io {

// The disk space of the files that a run has written since `start`: those under `paths`, and those that its
// `processes` hold open after removing them. Counting stops once it has passed `limit`.
//
// Time: linear in the number of files and descriptors.
[[nodiscard]] std::uint64_t disk_usage(std::span<const std::string> paths, std::span<const pid_t> processes,
                                       std::timespec start, std::uint64_t limit);

}  // namespace casemill::io
