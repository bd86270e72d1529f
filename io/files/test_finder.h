#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/base/scratch_directory.h"
#include "io/files/package_finder.h"
#include "io/files/test_file.h"

namespace casemill::io {

struct FindOptions {
  std::string answer_extension;  // Without its dot; empty for the judge's own.
  UnpackLimits unpacking;
};

struct FoundTests {
  std::vector<TestFile> files;         // In natural order, each once.
  std::vector<std::string> notes;      // For the user. With no files, they say what was seen instead.
  std::vector<PackagePlace> packages;  // Those that the search has passed through.
  std::unique_ptr<ScratchDirectory> extracted;  // Holds the unpacked copies.
};

void sort_naturally(std::vector<TestFile>& files);

// Finds the inputs among files, directories and archives. "-" is standard input. A path that cannot be
// read becomes a file with an error, so that it does not stop the others.
//
// Time: linear in the total length of the paths, apart from sorting and unpacking.
[[nodiscard]] FoundTests find_tests(std::span<const std::string> paths, const FindOptions& options);

}  // namespace casemill::io
