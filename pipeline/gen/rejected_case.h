#pragma once

#include <string>
#include <vector>

#include "pipeline/expression/expression.h"

namespace casemill {

// Thrown when an attempt at a case cannot be completed.
struct RejectedCase {
  std::string reason;
  std::vector<FieldId> fields;  // That had a part in it, if they are known.
};

}  // namespace casemill
