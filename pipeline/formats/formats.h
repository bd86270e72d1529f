#pragma once

// The table of package formats. A new format is a file that defines a Format, and a row in formats.cpp.

#include <span>

#include "io/files/folder_listing.h"
#include "io/files/unpacker.h"
#include "pipeline/formats/folder.h"

namespace casemill {

// A folder that the search for tests has reached.
struct ListedFolder {
  const std::string& path;
  const io::FolderListing& listing;

  [[nodiscard]] bool has(const std::string& name) const { return listing.contains(name); }
  // Whether it has a file of that name, and the regular expression matches somewhere in its first 64 KiB.
  [[nodiscard]] bool has_file_with(const std::string& name, const char* pattern) const;
};

struct Format {
  std::string_view name;
  std::string_view sign;  // How a package is recognised, in words for the user.
  // Whether the folder is the root of a package.
  bool (*detect)(const ListedFolder&);
  // Fills in a package that has only its place, its root and its format. Throws PackageError.
  void (*read)(PackageFolder&, Package&);
  // Optional. Whether the subfolder `name`, given in lower case, holds programs or statements rather than
  // tests.
  bool (*is_material)(const ListedFolder&, const std::string& name) = nullptr;
  // Optional. For a folder that is not detected but is plainly meant to be a package: what it lacks.
  // Otherwise "".
  std::string (*explain_incomplete)(const ListedFolder&) = nullptr;
  bool is_refused = false;  // The format is only recognised, so `read` always throws.
};

// In the order in which they are tried.
[[nodiscard]] std::span<const Format* const> all_formats();

// Null if the folder is not the root of a package.
[[nodiscard]] const Format* format_of(const ListedFolder& folder);

// Reads a package and locates its tests. It runs nothing, and writes only decompressed copies. Never throws:
// a package that cannot be read gives a failed_package. If the package has a script that is yet to run, it
// has no tests.
[[nodiscard]] Package read_package(const Format& format, const PackagePlace& place, io::Unpacker& unpacker,
                                   const ScriptState& script = {});

}  // namespace casemill
