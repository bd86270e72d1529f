#pragma once

#include <functional>

#include "pipeline/cases/walker.h"

namespace casemill {

using TextSink = std::function<void(std::string_view)>;

// Parses one input on the calling thread, for jobs that need its cases in order, such as explaining or
// extracting a case. `visit_chunk` must call Walker::walk, and returns true to continue.
//
// Throws Failure, with a line and column, or io::Error.
void walk_serially(io::File input, const Reading& reading, const std::function<bool(Walker&)>& visit_chunk);

// Resumes at the file's current position with the state in `cursor`. Offsets and lines count from there.
void walk_serially(io::File input, const Reading& reading, Cursor cursor,
                   const std::function<bool(Walker&)>& visit_chunk);

}  // namespace casemill
