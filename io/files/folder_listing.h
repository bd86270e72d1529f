#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace casemill::io {

// The entries of a folder. They can be looked up in any letter case, and by their names without compression.
struct FolderListing {
  int error = 0;                   // An error number, if the folder could not be read.
  std::vector<std::string> names;  // In natural order.
  // "1.IN.gz" is here as "1.in" -> "1.IN".
  std::unordered_multimap<std::string, std::string> by_lower_name;
  // "1.in" -> "1.in.gz".
  std::unordered_map<std::string, std::string> compressed_names;

  // The entry called `name`, or else one that differs only in letter case. The file may exist only in
  // compressed form.
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;

  // Whether an entry has exactly this name.
  [[nodiscard]] bool contains(const std::string& name) const;
};

// True for hidden files, editors' backups, and folders whose name says that they hold no tests.
[[nodiscard]] bool is_ignored(std::string_view name, bool is_directory);

// "" is the working directory.
[[nodiscard]] FolderListing list_folder(const std::string& path);

}  // namespace casemill::io
