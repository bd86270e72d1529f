#pragma once

// libarchive, libzstd and ISA-L are loaded on first use: with the XML and Unicode libraries that libarchive
// pulls in, they would add a third to the start-up of every run.

#include <archive.h>
#include <archive_entry.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <memory>

namespace casemill::io {

// Looks up a function, loading the library if needed. Throws Error if either is missing.
[[nodiscard]] void* load_function(const char* library, const char* name);

#define CASEMILL_LAZY_FUNCTION(library, name)                    \
  ([] {                                                          \
    static void* const function = load_function(library, #name); \
    return reinterpret_cast<decltype(&(name))>(function);        \
  }())

// LIBARCHIVE(read_new) is the function archive_read_new.
#define LIBARCHIVE(name) CASEMILL_LAZY_FUNCTION("libarchive.so.13", archive_##name)
#define LIBISAL(name) CASEMILL_LAZY_FUNCTION("libisal.so.2", name)
#define LIBZSTD(name) CASEMILL_LAZY_FUNCTION("libzstd.so.1", ZSTD_##name)

using ArchiveHandle = std::unique_ptr<archive, decltype(&archive_read_free)>;

[[nodiscard]] ArchiveHandle new_archive_handle();

}  // namespace casemill::io
