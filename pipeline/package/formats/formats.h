#pragma once

// A reader for each format. Each fills in a package that has only its place and its root, and throws
// PackageError.

#include "pipeline/package/formats/folder.h"

namespace casemill::package {

void read_kattis(Folder& folder, Package& package);
void read_polygon(Folder& folder, Package& package);
void read_hydro(Folder& folder, Package& package);

}  // namespace casemill::package
