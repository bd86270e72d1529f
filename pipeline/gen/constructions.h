#pragma once

#include <memory>

#include "pipeline/gen/roles.h"

namespace casemill {

// The roles of the problem's fields, with a construction for each condition that random lists fail and one of
// the constructions meets. Conditions can be written in endless ways, so this tries them on short inputs and
// does not read them. Takes some milliseconds for each condition on lists.
[[nodiscard]] std::shared_ptr<const Roles> roles_with_constructions(const Problem& problem);

}  // namespace casemill
