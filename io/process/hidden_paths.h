#pragma once

#include <sys/types.h>

#include <set>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace casemill::io {

// Files and folders that a program must not read. Landlock can only allow, so a folder that holds a hidden
// path is replaced by its other entries. The const members may overlap.
class HiddenPaths {
 public:
  // A path that does not exist is skipped.
  void add(std::span<const std::string> paths);

  // Appends the largest trees under `root` that hold no hidden path. A hidden folder above `root` hides
  // nothing. Time: linear in the entries of the folders that lead to hidden paths.
  void list_visible(const std::string& root, std::vector<std::string>& visible) const;

 private:
  std::unordered_set<std::string> paths_;
  std::unordered_set<std::string> ancestors_;
  // A rule holds for a file under all of its names, so no hard link to a hidden file may get one.
  std::set<std::pair<dev_t, ino_t>> files_;
};

}  // namespace casemill::io
