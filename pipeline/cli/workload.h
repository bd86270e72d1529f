#pragma once

#include <string>
#include <vector>

#include "io/files/path_claims.h"
#include "io/files/test_finder.h"
#include "pipeline/cli/declared_tests.h"
#include "pipeline/cli/settings.h"

namespace casemill::cli {

// The files of a run, before anything is written. A command adds its outputs to the claims.
struct Workload {
  io::FoundTests found;
  io::PathClaims claims;
  std::vector<package::Candidate> packages;  // Those that have been read.
};

// A workload with no files yet. The problem file and the programs are claimed as read.
[[nodiscard]] Workload empty_workload(const Settings& settings);

// A workload of the inputs under `paths`, claimed as read. See add_declared_tests for what packages add.
// Throws io::Error, also if there are none.
[[nodiscard]] Workload find_inputs(const Settings& settings, const std::vector<std::string>& paths,
                                   bool follows_packages = false);

void claim_inputs(Workload& workload);

[[nodiscard]] io::UnpackLimits unpack_limits(const Settings& settings);

}  // namespace casemill::cli
