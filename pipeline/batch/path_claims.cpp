#include "pipeline/batch/path_claims.h"

#include <fmt/format.h>

#include <filesystem>

#include "io/quoting.h"

namespace casemill {

void PathClaims::read(const std::string& path, const std::string& role) {
  if (const auto status = io::status_of(path)) read(*status, role);
}

void PathClaims::read(const io::FileStatus& status, const std::string& role) {
  if (S_ISREG(status.st_mode)) read_files_.try_emplace({status.st_dev, status.st_ino}, role);
}

void PathClaims::write(const std::string& path, const std::string& role) {
  const auto refusal = [&](const std::string& other) {
    return io::Error(
        io::printable(fmt::format("refusing to write {} as {}: it is also {}", path, role, other)));
  };
  if (const auto status = io::status_of(path)) {
    const auto read = read_files_.find({status->st_dev, status->st_ino});
    if (read != read_files_.end()) throw refusal(read->second);
  }
  const auto [claim, is_new] = written_.try_emplace(identity(path), role);
  if (!is_new) throw refusal(claim->second);
}

std::string PathClaims::identity(const std::string& path) {
  const std::size_t name = path.rfind('/') + 1;
  const auto [directory, is_new] = real_directories_.try_emplace(path.substr(0, name));
  if (is_new) directory->second = real_path(directory->first + '.');
  return directory->second + '/' + path.substr(name);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  const std::filesystem::path normal = error ? absolute.lexically_normal() : real;
  return normal.has_filename() ? normal : normal.parent_path();
}

}  // namespace casemill
