#pragma once

// Both take a regular file, leave its position alone, and throw SystemError.

#include "io/base/file.h"

namespace casemill::io {

[[nodiscard]] bool first_line_ends_in_crlf(const File& file);

// Appends `source` to `destination`, with LF for each CRLF.
void copy_with_line_feeds(const File& source, const File& destination);

}  // namespace casemill::io
