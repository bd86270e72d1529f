#pragma once

#include <string>

namespace casemill {

// Thrown when an attempt at a case cannot be completed.
struct DeadEnd {
  std::string reason;
};

}  // namespace casemill
