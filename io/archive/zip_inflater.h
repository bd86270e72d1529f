#pragma once

#include <functional>

#include "io/archive/zip_directory.h"

namespace casemill::io {

// Passes on the data of a member that is compressed with Deflate, at over twice zlib's speed. It never passes
// more than the entry's size. Calls may overlap.
//
// Throws: Error, naming the archive, unless the size and the checksum are the entry's.
void inflate_member(const File& zip, const ZipEntry& entry,
                    const std::function<void(std::string_view)>& consume);

}  // namespace casemill::io
