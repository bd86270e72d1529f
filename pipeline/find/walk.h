#pragma once

#include "io/files/unpacker.h"
#include "pipeline/find/finder.h"
#include "pipeline/find/omissions.h"
#include "pipeline/formats/formats.h"

namespace casemill {

// What lies under the user's paths. Nothing has been read or decompressed yet.
struct Walk {
  struct PackageRoot {
    PackagePlace place;
    const Format* format = nullptr;  // Null if the path could not be searched, or holds no package.
    std::string error;               // Says which.
  };

  std::vector<io::TestFile> files;  // In natural order, each once. Includes the inputs inside packages.
  std::vector<PackageRoot> packages;
  std::vector<io::NamedPath> archives;
  std::vector<std::string> notes;
  Omissions omissions;
};

// The first stage of find_workload. Each folder is visited once, whatever links lead to it.
[[nodiscard]] Walk walk_paths(std::span<const std::string> paths, const FindOptions& options,
                              io::Unpacker& unpacker);

}  // namespace casemill
