#pragma once

#include <set>
#include <string>

#include "pipeline/package/package.h"

namespace casemill {

// The text of one file of a program, with the package's constants replaced. In C and C++, each header of the
// package that it includes is pasted in once, unless it is among `kept`, by its name in the bundle. So the
// result needs no folder of headers. Throws io::Error.
[[nodiscard]] std::string self_contained_text(const Package& package, const Bundle& bundle,
                                              const ProgramFile& file,
                                              const std::set<std::string>& kept = {});

}  // namespace casemill
