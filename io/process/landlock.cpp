#include "io/process/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "io/base/numbers.h"

namespace casemill::io {
namespace {

// Each version knows the rights of the one before, and more. Debian 12's header ends before these two.
constexpr std::uint64_t kRefer = 1 << 13;
constexpr std::uint64_t kTruncate = 1 << 14;

std::uint64_t known_rights() {
  return (kRefer - 1) | (landlock_abi() >= 2 ? kRefer : 0) |
         (landlock_abi() >= kAbiWithTruncation ? kTruncate : 0);
}

std::uint64_t rights_for(Ruleset::Right right) {
  constexpr std::uint64_t kSpecialFiles =
      LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SOCK;
  switch (right) {
    case Ruleset::Right::kList: return LANDLOCK_ACCESS_FS_READ_DIR;
    case Ruleset::Right::kRead:
      return LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
    case Ruleset::Right::kWrite: return known_rights() & ~kSpecialFiles & ~LANDLOCK_ACCESS_FS_MAKE_SYM;
    case Ruleset::Right::kWriteAndLink: break;
  }
  return known_rights() & ~kSpecialFiles;
}

}  // namespace

int landlock_abi() {
  static const int abi = [] {
    const long offered = ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    const char* const wanted = std::getenv("CASEMILL_LANDLOCK_ABI");
    const long highest = to_number<long>(wanted != nullptr ? wanted : "").value_or(offered);
    return static_cast<int>(std::max(std::min(offered, highest), 0L));
  }();
  return abi;
}

Ruleset::Ruleset() {
  const landlock_ruleset_attr handled{.handled_access_fs = known_rights()};
  file_ = File(static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)),
               "the sandbox");
  if (file_.descriptor() < 0) throw SystemError("set up", file_.name());
}

void Ruleset::allow(const std::string& path, Right right) const {
  const File file(::open(path.c_str(), O_PATH | O_CLOEXEC), path);
  if (file.descriptor() < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
    throw SystemError("open", path);
  if (file.descriptor() >= 0) allow(file, right);
}

void Ruleset::allow(const File& file, Right right) const {
  constexpr std::uint64_t kRightsOfFiles =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
  const landlock_path_beneath_attr rule{
      rights_for(right) & (S_ISDIR(file.status().st_mode) ? UINT64_MAX : kRightsOfFiles), file.descriptor()};
  if (rule.allowed_access == 0) return;
  if (::syscall(SYS_landlock_add_rule, file_.descriptor(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0 &&
      errno != EBADFD)
    throw SystemError("let the sandbox use", file.name());
}

bool enter_ruleset(int descriptor) { return ::syscall(SYS_landlock_restrict_self, descriptor, 0) == 0; }

}  // namespace casemill::io
