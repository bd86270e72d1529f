#pragma once

// In all of these, the folder "" is the working directory.

#include <string>
#include <string_view>
#include <unordered_map>

namespace casemill::io {

struct PathParts {
  std::string folder;
  std::string name;
};

[[nodiscard]] PathParts split_path(const std::string& path);
[[nodiscard]] std::string join_path(std::string_view directory, std::string_view name);

// Compares runs of digits as numbers, so that "2.in" comes before "10.in".
[[nodiscard]] bool natural_less(std::string_view a, std::string_view b);

// The absolute path without links, whether or not it exists yet.
[[nodiscard]] std::string real_path(const std::string& path);

// Tells when two spellings mean one directory entry. Each folder is resolved once. One thread at a time.
class PathIdentities {
 public:
  // The same for every spelling of a path, but different for a link and its target.
  [[nodiscard]] std::string of(const std::string& path);
  [[nodiscard]] const std::string& real_folder(const std::string& folder);

 private:
  std::unordered_map<std::string, std::string> real_folders_;
};

}  // namespace casemill::io
