#pragma once

#include <string>
#include <vector>

#include "pipeline/expression/node.h"

namespace casemill::expression {

struct Symbol {
  std::string name;
  Slot slot = 0;
  Type type;
  std::string refusal;  // If not empty: why it cannot be named in this place.
};

// The names that an expression may use. A later one hides an earlier.
using Scope = std::vector<Symbol>;

}  // namespace casemill::expression
