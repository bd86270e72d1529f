#pragma once

// Telling problem packages by their files. Reading one is the job of pipeline/package.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/archive/archive.h"
#include "io/base/scratch_directory.h"
#include "io/files/folder_listing.h"

namespace casemill::io {

enum class PackageFormat { kKattis, kPolygon, kHydro };

struct PackagePlace {
  std::string path;  // Of its folder, which may be an unpacked copy.
  std::string name;  // As the user knows it.
  PackageFormat format = PackageFormat::kKattis;
  bool in_archive = false;
  std::string top;    // The path that the user gave, with which `name` starts.
  std::string error;  // If it is not empty, this is a path that could not be searched, or holds no package.

  [[nodiscard]] std::string_view relative_name() const {
    return std::string_view(name).substr(std::min(name.find_first_not_of('/', top.size()), name.size()));
  }
};

struct FoundPackages {
  std::vector<PackagePlace> places;             // In natural order, each once.
  std::vector<std::string> notes;               // For the user.
  std::unique_ptr<ScratchDirectory> extracted;  // Holds the unpacked copies.
};

// Empty unless the folder at `path`, which has these entries, is the top of a package.
[[nodiscard]] std::optional<PackageFormat> package_format_of(const std::string& path,
                                                             const FolderListing& listing);

// Finds the packages among folders and archives, and in the archives that those hold. A package is not
// searched for others. See Unpacker for the limit.
[[nodiscard]] FoundPackages find_packages(std::span<const std::string> paths, UnpackLimits limits);

}  // namespace casemill::io
