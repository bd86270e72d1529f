#include "io/process/hidden_paths.h"

#include <filesystem>

#include "io/base/file.h"
#include "io/base/paths.h"

namespace casemill::io {

void HiddenPaths::add(std::span<const std::string> paths) {
  PathIdentities identities;
  for (const std::string& given : paths) {
    FileStatus status{};
    if (::lstat(given.c_str(), &status) != 0) continue;
    const auto [folder, name] = split_path(given);
    std::filesystem::path path =
        S_ISREG(status.st_mode) ? join_path(identities.real_folder(folder), name) : real_path(given);
    if (S_ISLNK(status.st_mode) && ::stat(given.c_str(), &status) != 0) continue;
    files_.emplace(status.st_dev, status.st_ino);
    paths_.insert(path);
    do {
      path = path.parent_path();
    } while (ancestors_.insert(path).second);
  }
}

void HiddenPaths::list_visible(const std::string& root, std::vector<std::string>& visible) const {
  namespace fs = std::filesystem;
  const std::string real_root = real_path(root);
  for (std::vector pending{real_root}; !pending.empty();) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    FileStatus status{};
    // A symbolic link needs no rule, because its target decides.
    if (paths_.contains(path) || ::lstat(path.c_str(), &status) != 0 || S_ISLNK(status.st_mode) ||
        files_.contains({status.st_dev, status.st_ino}))
      continue;
    std::error_code error;
    if (!ancestors_.contains(path)) {
      // Each rule slows every run down, so none is spent on an empty folder or a device, unless it was named.
      const bool is_useful = path == real_root || S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode) ||
                             (S_ISDIR(status.st_mode) && !fs::is_empty(path, error));
      if (is_useful) visible.push_back(path);
      continue;
    }
    for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
      pending.push_back(entry->path());
  }
}

}  // namespace casemill::io
