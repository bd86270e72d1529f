#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/gen/file_plan.h"

namespace casemill {

// Where the planned files and their answers go.
[[nodiscard]] std::vector<io::TestFile> name_files(std::span<const FilePlan> plans,
                                                   const std::string& directory);

// Writes the inputs, several at once, and fills in their status. Each replaces any file of its name, and
// takes that file's answer away first. Returns warnings. Throws io::Error.
// `sibling` is null without a game, and otherwise lends its tables.
std::vector<std::string> write_inputs(const Problem& problem, const CaseSolver* shared_tables,
                                      std::span<const FilePlan> plans, std::span<io::TestFile> files,
                                      int jobs);

}  // namespace casemill
