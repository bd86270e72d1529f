#pragma once

#include "pipeline/gen/random.h"
#include "pipeline/stress/parsed_input.h"

namespace casemill {

// Makes one list, repeat or text of the input more regular, as worst cases tend to be: it sorts or reverses a
// part, repeats a short stretch over a part, or sets a field to a limit there. The result may be invalid.
void mutate(stress::ParsedInput& input, Random& random);

}  // namespace casemill
