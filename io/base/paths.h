#pragma once

// In every function here, the folder "" means the working directory.

#include <optional>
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

// Turns "a//" into "a", but leaves "/" as it is.
[[nodiscard]] std::string without_trailing_slashes(const std::string& path);

// Whether `path` is `folder` or lies beneath it. Requires: both are real paths.
[[nodiscard]] bool is_within(std::string_view path, std::string_view folder);

// Compares runs of digits as numbers, so that "2.in" comes before "10.in".
[[nodiscard]] bool natural_less(std::string_view a, std::string_view b);

// Returns the absolute path with symbolic links resolved. The path need not exist.
[[nodiscard]] std::string real_path(const std::string& path);

// Returns the file that a write to `path` would reach. Unlike real_path, it follows a dangling link.
[[nodiscard]] std::string destination_of(std::string path);

// Returns a path by which `folder` can be listed now, or nothing if it does not exist yet. For example,
// "new/../old" cannot be listed while "new" is missing, but a write would create "new" and land in "old".
[[nodiscard]] std::optional<std::string> existing_folder(const std::string& folder);

// Detects paths that name the same directory entry. It caches each resolved folder. Not thread-safe.
class PathIdentities {
 public:
  // Returns a key that all spellings of a path share. A link and its target have different keys.
  [[nodiscard]] std::string of(const std::string& path);
  // Time: linear in the length of the path, for the folder and for each ancestor not seen before.
  [[nodiscard]] const std::string& real_folder(const std::string& folder);

 private:
  // Requires: the folder's parent is already in the cache.
  std::string resolve_last_name(const std::string& folder);

  std::unordered_map<std::string, std::string> real_folders_;
};

}  // namespace casemill::io
