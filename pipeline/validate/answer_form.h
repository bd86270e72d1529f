#pragma once

#include <string>

#include "io/files/test_file.h"

namespace casemill {

// A warning if the test's stored answer is not plain text with LF line ends and a final newline, on which a
// judge that compares bytes would insist. Empty if it is, or if there is none. Reads it once.
[[nodiscard]] std::string check_answer_form(const io::TestFile& test);

}  // namespace casemill
