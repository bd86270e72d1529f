#pragma once

#include <cstdint>
#include <string>

#include "io/archive/packing.h"

namespace casemill::io {

inline constexpr std::uint64_t kDefaultArchiveLimit = std::uint64_t{4} << 30;
inline constexpr std::size_t kMostArchiveMembers = 200'000;

struct UnpackLimits {
  std::uint64_t bytes = kDefaultArchiveLimit;
  int threads = 1;
};

// Whether its name says so, or it is a regular file whose content does. A compressed file is an archive if
// it holds a tar. One that cannot be read is judged by its name.
[[nodiscard]] bool is_archive(const std::string& path);

// Unpacks an archive's files into a new directory, and writes nowhere else. A link to another member
// becomes that member under a second name. Any other link becomes a dangling one.
//
// Throws: Error, if the archive is damaged, encrypted or of a kind that is not supported, a member's name
//         leads out of it, or it holds more than the limit's bytes or kMostArchiveMembers members.
void extract_archive(const std::string& archive, const std::string& directory, UnpackLimits limits);

}  // namespace casemill::io
