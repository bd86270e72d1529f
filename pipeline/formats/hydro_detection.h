#pragma once

#include "pipeline/formats/formats.h"
#include "pipeline/formats/schema.h"

namespace casemill {

// The keys of config.yaml.
[[nodiscard]] Schema hydro_schema();

// Many programs have a config.yaml, so this looks at what the file says, and at what lies beside it.
[[nodiscard]] bool is_hydro_package(const ListedFolder& folder);

}  // namespace casemill
