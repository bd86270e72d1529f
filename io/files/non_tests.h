#pragma once

// What lies among tests without being one.

#include <string>
#include <string_view>

#include "io/files/judge_names.h"

namespace casemill::io {

// Hidden files, editors' backups, and folders whose name alone says that they hold no tests.
[[nodiscard]] bool is_ignored(std::string_view name, bool is_directory);

// Whether the subfolder `name` is where a problem package keeps something other than tests. The package is
// known by its other files, so a folder that merely has such a name is not.
[[nodiscard]] bool is_package_material(JudgeNames& names, const std::string& folder, const std::string& name);

}  // namespace casemill::io
