#pragma once

#include "pipeline/judge/checker.h"

namespace casemill {

// What the ending of a testlib checker or interactor, as `role` names it, has decided. Its status is the
// verdict, but for partial credit, where only its message tells. Throws io::Error if it has failed.
[[nodiscard]] Ruling testlib_ruling(const io::RunResult& result, std::string_view role,
                                    const Marking& marking);

}  // namespace casemill
