#pragma once

#include "pipeline/answers/answer_file.h"
#include "pipeline/tasks/case_handling.h"
#include "pipeline/tasks/task.h"

namespace casemill {

// Runs the model solution of each package. With `prints`, the outputs go to standard output. Otherwise each
// becomes the answer that its test names, and an answer that already exists is compared with it. Any other
// absent file that has a recipe is written too, as by generate_task.
[[nodiscard]] Task solve_task(const WritePolicy& policy, const std::string& directory, bool prints,
                              const CaseHandling& cases);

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

// Writes the files that have recipes, in their package or under `directory` if that is not empty. With
// `replaces`, it also writes the tests that are stored. If an input changes, its old answer is removed.
[[nodiscard]] Task generate_task(const std::string& directory, bool replaces);

}  // namespace casemill
