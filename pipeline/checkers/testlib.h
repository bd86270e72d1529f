#pragma once

#include "pipeline/checkers/checker.h"

namespace casemill {

// The decision of a testlib checker or interactor. `role` says which, for messages. The exit status gives the
// verdict, except for partial credit, which shows only in the message. Throws io::Error if the program itself
// has failed.
[[nodiscard]] CheckerResult testlib_decision(const io::RunResult& result, std::string_view role,
                                             std::optional<double> full_marks);

}  // namespace casemill
