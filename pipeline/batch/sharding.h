#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/test_finder.h"
#include "pipeline/report/report.h"

namespace casemill {

using Environment = std::function<const char*(const char* name)>;

// Reads "I/N", or "auto" from Slurm's or MPI's variables. Throws io::Error.
[[nodiscard]] Shard parse_shard(std::string_view text, const Environment& environment);

// Keeps this shard's files, in order, and fills in its digest. Shares are balanced by size, and depend on
// nothing but the inputs' order and sizes.
void keep_share(std::vector<io::TestFile>& files, Shard& shard);

}  // namespace casemill
