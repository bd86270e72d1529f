#pragma once

// The conventions by which a checker or an interactor prints its verdict, so that its exit status says
// nothing of the output. `role` says which program it is, for messages. Each function throws io::Error if the
// program itself has failed.

#include "pipeline/checkers/checker.h"

namespace casemill {

// A score from 0 to 1 on standard output, and a message on standard error.
[[nodiscard]] CheckerResult cms_decision(const io::RunResult& result, std::string_view role);

// Three lines on standard output: "OK" or anything else, a message, and a percentage.
[[nodiscard]] CheckerResult sinol_decision(const io::RunResult& result, std::string_view role);

// testlib's words on standard error. The message may then set the result with "status(N)" and "score(N)".
[[nodiscard]] CheckerResult hydro_decision(const io::RunResult& result, std::string_view role);

}  // namespace casemill
