#pragma once

#include "pipeline/answers/answer_file.h"
#include "pipeline/tasks/case_handling.h"
#include "pipeline/tasks/task.h"

namespace casemill {

// Runs the model solution of each package. With `prints`, the outputs go to standard output. Otherwise each
// becomes the answer that its test names, and an answer that already exists is compared with it.
[[nodiscard]] Task solve_task(const WritePolicy& policy, bool prints, const CaseHandling& cases);

// What check_task compares an output with.
enum class Reference {
  kStoredOrSolver,  // The stored answer, or else the built-in solver's. A test with neither fails.
  kSolver,
  kStoredIfAny,
  kNothing,
};

// Runs the user's solution, with what each package adds to it, and judges its outputs. An empty source stands
// for the built-in solver.
[[nodiscard]] Task check_task(const ProgramSource& solution, Reference reference, const CaseHandling& cases);

// Runs the validators of each package.
[[nodiscard]] Task validate_task();

// Where generate_task writes an input: in its package, or under `directory` if that is not empty.
[[nodiscard]] std::string generated_path_of(const io::TestFile& file, const std::string& directory);
// Runs the generator of each test, whether or not its input exists, and writes that input. If the input
// changes, its old answer is removed.
[[nodiscard]] Task generate_task(const std::string& directory);

}  // namespace casemill
