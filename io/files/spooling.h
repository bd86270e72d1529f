#pragma once

#include <span>

#include "io/base/scratch_directory.h"
#include "io/files/test_file.h"

namespace casemill::io {

// Copies standard input and pipes to regular files, which can be read more than once.
void spool_streams(std::span<TestFile> files, const ScratchDirectory& scratch);

}  // namespace casemill::io
