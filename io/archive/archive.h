#pragma once

#include <cstdint>
#include <string>

#include "io/archive/file_format.h"

namespace casemill::io {

inline constexpr std::uint64_t kDefaultArchiveLimit = std::uint64_t{4} << 30;
inline constexpr std::size_t kMaxArchiveMembers = 200'000;

struct UnpackLimits {
  std::uint64_t bytes = kDefaultArchiveLimit;
  int threads = 1;
};

// Returns true if the file's name or content marks it as an archive. A compressed file counts only if it
// contains a tar. For an unreadable or special file, only the name counts.
[[nodiscard]] bool is_archive(const std::string& path);

// Unpacks an archive into a new directory, and writes nowhere else. A link to another member becomes a hard
// link to that member. Any other link becomes a dangling symbolic link.
//
// Throws Error if the archive is damaged, encrypted or unsupported, if a member's path points outside it, or
// if it holds more than `limits.bytes` bytes or kMaxArchiveMembers members.
void extract_archive(const std::string& archive, const std::string& directory, UnpackLimits limits);

}  // namespace casemill::io
