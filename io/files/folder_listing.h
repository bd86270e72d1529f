#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace casemill::io {

// A folder's entries, to be looked up whatever their letter case and whether or not they are compressed.
struct FolderListing {
  int error = 0;                   // Why it could not be read.
  std::vector<std::string> names;  // In natural order.
  // "1.IN.gz" is here as "1.in" -> "1.IN".
  std::unordered_multimap<std::string, std::string> by_lower_name;
  // "1.in" -> "1.in.gz".
  std::unordered_map<std::string, std::string> compressed_names;

  // The entry that is `name`, or else one that is so but for letter case. It may exist only compressed.
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;

  // Whether an entry has exactly this name.
  [[nodiscard]] bool contains(const std::string& name) const;
};

// "" is the working directory.
[[nodiscard]] FolderListing list_folder(const std::string& path);

}  // namespace casemill::io
