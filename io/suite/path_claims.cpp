#include "io/suite/path_claims.h"

#include <fmt/format.h>

#include "io/base/quoting.h"

namespace casemill::io {

void PathClaims::read(const std::string& path, const std::string& role) {
  if (const auto status = status_of(path)) read(*status, role);
}

void PathClaims::read(const FileStatus& status, const std::string& role) {
  if (S_ISREG(status.st_mode)) read_files_.try_emplace({status.st_dev, status.st_ino}, role);
}

void PathClaims::write(const std::string& path, const std::string& role) {
  const auto refusal = [&](const std::string& other) {
    return Error(printable(fmt::format("refusing to write {} as {}: it is also {}", path, role, other)));
  };
  if (const auto status = status_of(path)) {
    const auto read = read_files_.find({status->st_dev, status->st_ino});
    if (read != read_files_.end()) throw refusal(read->second);
  }
  const auto [claim, is_new] = written_.try_emplace(identities_.of(path), role);
  if (!is_new) throw refusal(claim->second);
}

}  // namespace casemill::io
