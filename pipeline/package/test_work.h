#pragma once

// What `solve`, `gen` and `validate` do with the tests of a package. Each plans its work and runs the
// preparation. `files` and the results go with the wanted tests, one for one. Whatever goes wrong with a test
// is in its result.

#include "pipeline/answers/answer_file.h"
#include "pipeline/flow/graph.h"
#include "pipeline/package/preparation.h"

namespace casemill::package {

struct TestWork {
  Preparation& preparation;
  std::span<const io::TestFile> files;
  const Progress& progress;  // For its count of bytes.
};

// Writes each absent answer from the model solution, and has the checker look at each that is there.
[[nodiscard]] std::vector<FileResult> solve_tests(const TestWork& work, const WritePolicy& policy,
                                                  Slot& slot);

// Writes each input that a generator makes where its file says.
[[nodiscard]] std::vector<FileResult> generate_tests(const TestWork& work, Slot& slot);

[[nodiscard]] std::vector<FileResult> validate_tests(const TestWork& work, Slot& slot);

}  // namespace casemill::package
