#include "io/archive/lazy_libraries.h"

#include <dlfcn.h>

#include "io/base/error.h"

namespace casemill::io {

void* load_function(const char* library, const char* name) {
  void* const handle = ::dlopen(library, RTLD_LAZY);
  void* const function = handle != nullptr ? ::dlsym(handle, name) : nullptr;
  if (function == nullptr)
    throw Error("reading an archive needs " + std::string(library) + ", which cannot be loaded");
  return function;
}

ArchiveHandle new_archive_handle() { return {LIBARCHIVE(read_new)(), LIBARCHIVE(read_free)}; }

}  // namespace casemill::io
