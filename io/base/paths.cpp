#include "io/base/paths.h"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <vector>

#include "io/base/ascii.h"
#include "io/base/file.h"

namespace casemill::io {

PathParts split_path(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string::npos) return {"", path};
  return {path.substr(0, std::max<std::size_t>(slash, 1)), path.substr(slash + 1)};
}

std::string join_path(std::string_view directory, std::string_view name) {
  std::string path;
  path.reserve(directory.size() + 1 + name.size());
  path = directory;
  if (!path.empty() && !path.ends_with('/')) path += '/';
  return path += name;
}

std::string without_trailing_slashes(const std::string& path) {
  return path.substr(0, std::max<std::size_t>(path.find_last_not_of('/') + 1, 1));
}

bool natural_less(std::string_view a, std::string_view b) {
  const auto take_number = [](std::string_view text, std::size_t& at) {
    while (at < text.size() && text[at] == '0') ++at;
    const std::size_t begin = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    return std::pair(at - begin, text.substr(begin, at - begin));
  };
  // A slash sorts first, which keeps a folder's files together.
  const auto rank = [](char byte) { return byte == '/' ? -1 : static_cast<unsigned char>(byte); };
  // Skip the common prefix, but back up to the start of a number that differs.
  auto i = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (i > 0 && is_digit(a[i - 1])) --i;
  std::size_t j = i;
  while (i < a.size() && j < b.size()) {
    if (is_digit(a[i]) && is_digit(b[j])) {
      if (const auto order = take_number(a, i) <=> take_number(b, j); std::is_neq(order))
        return std::is_lt(order);
    } else if (a[i++] != b[j++]) {
      return rank(a[i - 1]) < rank(b[j - 1]);
    }
  }
  return i == a.size() && j == b.size() ? a < b : i == a.size();
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  const std::filesystem::path normal = error ? absolute.lexically_normal() : real;
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string destination_of(std::string path) {
  constexpr int kLongestChain = 40;
  for (int link = 0; link < kLongestChain; ++link) {
    path = real_path(path);
    std::error_code not_a_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = std::filesystem::path(path).parent_path() / target;
  }
  return path;
}

std::optional<std::string> existing_folder(const std::string& folder) {
  if (status_of(join_path(folder, "."))) return folder;
  const std::string real = PathIdentities().real_folder(folder);
  return status_of(real) ? std::optional(real) : std::nullopt;
}

std::string PathIdentities::of(const std::string& path) {
  const auto [folder, name] = split_path(path);
  return join_path(real_folder(folder), name);
}

// Each folder is resolved from its parent. Starting from the root each time would look up every ancestor
// again, which takes 18 s for 1,000 nested folders.
const std::string& PathIdentities::real_folder(const std::string& folder) {
  if (const auto known = real_folders_.find(folder); known != real_folders_.end()) return known->second;
  std::vector<std::string> unresolved;
  std::string ancestor = folder;
  while (!real_folders_.contains(ancestor)) {
    if (ancestor.empty() || ancestor == "/" || ancestor.size() >= PATH_MAX) {
      real_folders_.emplace(ancestor, real_path(join_path(ancestor, ".")));
    } else {
      unresolved.push_back(ancestor);
      ancestor = split_path(ancestor).folder;
    }
  }
  for (; !unresolved.empty(); unresolved.pop_back())
    real_folders_.emplace(unresolved.back(), resolve_last_name(unresolved.back()));
  return real_folders_.at(folder);
}

std::string PathIdentities::resolve_last_name(const std::string& folder) {
  const auto [parent, name] = split_path(folder);
  const std::string& real_parent = real_folders_.at(parent);
  if (name.empty() || name == ".") return real_parent;
  if (name == "..") return split_path(real_parent).folder;
  // "new/../link" names a link even before "new" is created.
  const std::string path = status_of(join_path(parent, ".")) ? folder : join_path(real_parent, name);
  std::error_code not_a_link;
  const std::string target = std::filesystem::read_symlink(path, not_a_link);
  // stat() fails on a loop of links, so the recursion below always ends.
  if (not_a_link || !status_of(path)) return join_path(real_parent, name);
  return real_folder(target.starts_with('/') ? target : join_path(real_parent, target));
}

}  // namespace casemill::io
