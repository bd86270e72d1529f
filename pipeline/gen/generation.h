#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/gen/file_plan.h"

namespace casemill {

// Returns the paths of the planned inputs and their answers.
[[nodiscard]] std::vector<io::TestFile> name_files(std::span<const FilePlan> plans,
                                                   const std::string& directory);

// The paths of the inputs and answers that are named like generated tests, by the test's name.
using EarlierTests = std::map<std::string, std::vector<std::string>>;

// Finds them in any letter case, and compressed too. Throws io::Error.
[[nodiscard]] EarlierTests find_earlier_tests(const std::string& directory);

struct GenRemarks {
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// Writes the inputs in parallel, and leaves in `files` those that were made, with their status. An earlier
// test is removed once the new input of its name is ready, or else at the end. `shared_tables` is null if
// there is no game; see CaseSolver::make. Throws io::Error.
GenRemarks write_inputs(const Problem& problem, const CaseSolver* shared_tables,
                        std::span<const FilePlan> plans, std::vector<io::TestFile>& files, int jobs,
                        EarlierTests earlier = {});

}  // namespace casemill
