#pragma once

// The files around a test: its stored answer, and the cases saved from it.

#include <string>

#include "io/suite/test_finder.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// Throws io::SystemError if that cannot be told.
[[nodiscard]] bool has_stored_answer(const io::TestFile& file);
void report_missing_answer(const io::TestFile& file, FileResult& result);

// Writes a failing run of cases as a test of its own, and returns its input's path.
std::string save_failure(const std::string& directory, const io::TestFile& file, std::uint64_t case_number,
                         const io::File& input, const io::File* answer);

}  // namespace casemill
