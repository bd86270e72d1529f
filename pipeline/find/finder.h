#pragma once

// The one search for tests and packages.

#include <span>

#include "io/archive/archive.h"
#include "pipeline/find/workload.h"

namespace casemill {

// What a search does with the problem packages that it meets.
enum class PackageUse {
  kAsFolders,  // Their tests become loose files, and their rules are not used.
  kWithRules,  // They keep their tests, and any other input inside a package joins it.
  kOnly,       // Nothing but packages is looked for, and archives inside folders are opened too.
  kWhole,      // As kOnly, but the inputs that lie in no package become loose files.
};

// The script of a package, which the search needs to have run. See run_test_script.
struct ScriptRun {
  const Package& package;
  std::string folder;
  // The runner sets one of these two.
  std::string root_of_copy;
  std::string error;
};

struct FindOptions {
  PackageUse packages = PackageUse::kAsFolders;
  std::string answer_extension;  // Without its dot. If empty, answers have the names that their judge uses.
  io::UnpackLimits unpacking;
  bool ignores_packages = false;  // Every folder is a plain one.
  bool remakes_tests = false;  // The stored tests are to be replaced, so scripts run even if none is absent.
  std::function<void(std::span<ScriptRun>)> run_scripts;

  [[nodiscard]] bool keeps_packages_whole() const { return packages >= PackageUse::kOnly; }
};

// Searches files, folders and archives, and reads the packages among them. "-" is standard input. A path that
// cannot be read becomes a file or a package with an error, so it does not stop the others. The settings and
// the programs of packages, and the archives, are claimed as read.
//
// Time: linear in the total length of the paths, apart from sorting, unpacking and reading packages.
[[nodiscard]] Workload find_workload(std::span<const std::string> paths, const FindOptions& options);

void sort_naturally(std::vector<io::TestFile>& files);

// Whether the working directory holds one of these files, or any other input with its answer.
[[nodiscard]] bool working_directory_holds_tests(std::span<io::TestFile* const> files);

}  // namespace casemill
