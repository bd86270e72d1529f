#pragma once

// The headers that a C or C++ build has read. They are known only after it has run, so the cache keeps their
// list, and a later run hashes the files on that list to form its key.

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "io/cache/digest.h"
#include "io/process/run.h"

namespace casemill {

// Makes GCC append the headers of each source to the file at `path`, as a rule for make. No list is written
// by another compiler, or if the path has a space.
void list_headers_in(const std::string& path, io::Run& compilation);

// The files named in such a list. Throws io::Error.
[[nodiscard]] std::vector<std::string> read_header_list(const std::string& path);

// Hashes headers, each only once while it stays the same. Calls may overlap.
class HeaderHasher {
 public:
  // A hash of the contents of `files`, and of each place among the `folders` where a file could be found
  // under one of their names. So it also changes when a new header hides an old one.
  //
  // Returns nothing if that is not all that the build depends on, as with __DATE__, or if a file has changed
  // after `unchanged_since`. Throws io::Error.
  [[nodiscard]] std::optional<io::Digest> digest_of(const std::vector<std::string>& files,
                                                    std::vector<std::string> folders,
                                                    std::timespec unchanged_since);

 private:
  struct Contents {
    std::timespec change_time{};
    std::optional<io::Digest> digest;
  };

  [[nodiscard]] Contents contents_of(const std::string& path);

  std::mutex mutex_;
  std::map<std::pair<dev_t, ino_t>, Contents> known_;
};

}  // namespace casemill
