#pragma once

#include <functional>

#include "pipeline/cases/walker.h"

namespace casemill {

using TextSink = std::function<void(std::string_view)>;

// Reads one input on the calling thread, for jobs that need its cases in order: explaining one, cutting
// some out, or checking a sample. `visit_chunk` must walk the walker, and returns whether to go on.
//
// Throws: Failure, with its position, and io::Error.
void walk_serially(io::File input, const Reading& reading, const std::function<bool(Walker&)>& visit_chunk);

// The same from the input's current position, where reading stood at `cursor`. Offsets and positions then
// count from there.
void walk_serially(io::File input, const Reading& reading, Cursor cursor,
                   const std::function<bool(Walker&)>& visit_chunk);

}  // namespace casemill
