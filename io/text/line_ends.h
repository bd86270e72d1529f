#pragma once

// Both functions read a regular file without moving its position, and throw SystemError on failure.

#include "io/base/file.h"

namespace casemill::io {

[[nodiscard]] bool first_line_ends_in_crlf(const File& file);

// Appends `source` to `destination`, replacing each CRLF with LF.
void copy_with_line_feeds(const File& source, const File& destination);

}  // namespace casemill::io
