#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "io/file.h"

namespace casemill {

// Settles, before anything is written, that no output would take the place of an input or of another
// output, under whatever spelling or link.
class PathClaims {
 public:
  // `role` completes "it is also ...". Claim all reads before any write.
  void read(const std::string& path, const std::string& role);
  void read(const io::FileStatus& status, const std::string& role);

  // Throws io::Error if the path is claimed.
  void write(const std::string& path, const std::string& role);

  // The same for every spelling of a path, but different for a link and its target.
  [[nodiscard]] std::string identity(const std::string& path);

 private:
  std::map<std::pair<dev_t, ino_t>, std::string> read_files_;
  std::unordered_map<std::string, std::string> written_;
  std::unordered_map<std::string, std::string> real_directories_;
};

// The absolute path without links, whether or not it exists yet.
[[nodiscard]] std::string real_path(const std::string& path);

}  // namespace casemill
