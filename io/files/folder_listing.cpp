#include "io/files/folder_listing.h"

#include <dirent.h>

#include <algorithm>
#include <memory>

#include "io/archive/file_format.h"
#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill::io {
namespace {

// Returns the error, or 0. std::filesystem would copy and parse the whole path for each entry.
int read_names(const std::string& path, std::vector<std::string>& names) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> folder(::opendir(path.empty() ? "." : path.c_str()));
  if (!folder) return errno;
  for (;;) {
    errno = 0;
    const dirent* const entry = ::readdir(folder.get());
    if (entry == nullptr) return errno;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
}

}  // namespace

std::optional<std::string> FolderListing::find(std::string_view name) const {
  std::optional<std::string> found;
  for (auto [entry, end] = by_lower_name.equal_range(lower_case(name)); entry != end; ++entry) {
    if (entry->second == name) return entry->second;
    if (!found || entry->second < *found) found = entry->second;
  }
  return found;
}

bool FolderListing::contains(const std::string& name) const {
  return std::ranges::binary_search(names, name, natural_less);
}

bool is_ignored(std::string_view name, bool is_directory) {
  const std::string lower = lower_case(name);
  if (name.starts_with('.')) return true;
  if (is_directory) {
    return is_among(lower,
                    {"__macosx", "invalid_input", "invalid_inputs", "invalid_answer", "invalid_answers",
                     "invalid_output", "invalid_outputs", "valid_output", "valid_outputs"});
  }
  return name.ends_with('~') || (name.starts_with('#') && name.ends_with('#')) || lower.ends_with(".bak") ||
         lower.ends_with(".orig") || lower.ends_with(".swp") || lower.ends_with(".tmp");
}

FolderListing list_folder(const std::string& path) {
  FolderListing listing;
  listing.error = read_names(path, listing.names);
  std::ranges::sort(listing.names, natural_less);
  listing.by_lower_name.reserve(listing.names.size());
  for (const std::string& name : listing.names) {
    const std::string plain = uncompressed_name(name);
    const bool is_new =
        plain == name || (listing.compressed_names.emplace(plain, name).second && !listing.contains(plain));
    if (is_new) listing.by_lower_name.emplace(lower_case(plain), plain);
  }
  return listing;
}

}  // namespace casemill::io
