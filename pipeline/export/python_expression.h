#pragma once

#include <functional>
#include <string>

#include "pipeline/expression/expression.h"

namespace casemill {

// The expression in Python, with the functions of validator_library.py. Reals are integer counts of their
// units there too, and a set is a sorted list. `name_of` gives the Python for a field.
[[nodiscard]] std::string python_expression(const Expression& expression,
                                            const std::function<std::string(FieldId)>& name_of);

}  // namespace casemill
