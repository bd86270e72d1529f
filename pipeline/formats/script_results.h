#pragma once

// Shared by the formats whose tests come from a TestScript. Both functions throw PackageError.

#include <functional>

#include "pipeline/formats/folder.h"

namespace casemill {

// The files of the package for the script's copy, without those under the folders that are `left_out`.
[[nodiscard]] std::vector<ProgramFile> files_for_script(PackageFolder& folder,
                                                        std::initializer_list<std::string_view> left_out);

// Declares what the script has left under the folder `place` of its copy. `name_for` gives each file's name
// in the package, or "" for one that is not wanted. A stored input must be the same as the one that was made.
//
// Requires: the script `script_file` has run.
void declare_script_results(PackageFolder& folder, Package& package, const std::string& script_file,
                            const std::string& place,
                            const std::function<std::string(const std::string&)>& name_for);

}  // namespace casemill
