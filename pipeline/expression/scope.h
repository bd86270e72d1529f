#pragma once

#include <string>
#include <vector>

#include "pipeline/expression/node.h"

namespace casemill::expression {

struct Symbol {
  std::string name;
  Slot slot = 0;
  Type type;
  std::string refusal;  // If not empty, the error to report when this name is used.
};

// The names that an expression may use. A later symbol shadows an earlier one.
using Scope = std::vector<Symbol>;

}  // namespace casemill::expression
