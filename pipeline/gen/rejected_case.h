#pragma once

#include <string>
#include <vector>

#include "pipeline/expression/expression.h"

namespace casemill {

// Thrown when an attempt to generate a case fails.
struct RejectedCase {
  std::string reason;
  std::vector<FieldId> fields;  // The fields that caused the failure, if known.
};

}  // namespace casemill
