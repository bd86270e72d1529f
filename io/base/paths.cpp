#include "io/base/paths.h"

#include <algorithm>
#include <filesystem>

#include "io/base/ascii.h"

namespace casemill::io {

PathParts split_path(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string::npos) return {"", path};
  return {path.substr(0, std::max<std::size_t>(slash, 1)), path.substr(slash + 1)};
}

std::string join_path(std::string_view directory, std::string_view name) {
  std::string path(directory);
  if (!path.empty() && !path.ends_with('/')) path += '/';
  return path += name;
}

bool natural_less(std::string_view a, std::string_view b) {
  const auto take_number = [](std::string_view text, std::size_t& at) {
    while (at < text.size() && text[at] == '0') ++at;
    const std::size_t begin = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    return std::pair(at - begin, text.substr(begin, at - begin));
  };
  // A slash comes first, which keeps a folder's files together.
  const auto rank = [](char byte) { return byte == '/' ? -1 : static_cast<unsigned char>(byte); };
  std::size_t i = 0;
  std::size_t j = 0;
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

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  const std::filesystem::path normal = error ? absolute.lexically_normal() : real;
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string PathIdentities::of(const std::string& path) {
  const auto [folder, name] = split_path(path);
  return join_path(real_folder(folder), name);
}

const std::string& PathIdentities::real_folder(const std::string& folder) {
  const auto [known, is_new] = real_folders_.try_emplace(folder);
  if (is_new) known->second = real_path(join_path(folder, "."));
  return known->second;
}

}  // namespace casemill::io
