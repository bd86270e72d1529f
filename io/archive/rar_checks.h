#pragma once

// What libarchive does not check in a rar. Both throw Error if the file cannot be read.

#include "io/base/file.h"

namespace casemill::io {

// libarchive takes a rar that is cut off between two members for a whole one. Time: constant.
[[nodiscard]] bool has_rar_end_marker(const File& rar);

// libarchive 3.6 skips the checksums of members that are stored uncompressed, and takes a header that runs
// past the end of the file for the end of the archive. Time: linear in the size of those members.
[[nodiscard]] bool rar_blocks_are_intact(const File& rar);

}  // namespace casemill::io
