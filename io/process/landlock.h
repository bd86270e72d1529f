#pragma once

// Landlock is the part of Linux that lets a process give up access to files. It needs no privileges.

#include <string>

#include "io/base/file.h"

namespace casemill::io {

// The version of Landlock that is used, or 0 if there is none. CASEMILL_LANDLOCK_ABI can lower it.
[[nodiscard]] int landlock_abi();

// From this version on, Landlock can refuse to truncate a file.
inline constexpr int kAbiWithTruncation = 3;

// A list of what may be done beneath which paths. All else is refused.
class Ruleset {
 public:
  enum class Right {
    kList,
    kRead,
    // This excludes making symbolic links. casemill reads what a program leaves behind, and a link could
    // lead it to a file that the program may not read.
    kWrite,
    kWriteAndLink,
  };

  // Requires: landlock_abi() > 0. Throws SystemError.
  Ruleset();

  // A path that cannot be opened is skipped, since the program could not open it either. So is a pipe.
  void allow(const std::string& path, Right right) const;
  void allow(const File& file, Right right) const;

  [[nodiscard]] const File& file() const { return file_; }

 private:
  File file_;
};

// Confines this process and its future children. It makes one system call, so it may follow vfork. Returns
// false and sets errno if it fails.
[[nodiscard]] bool enter_ruleset(int descriptor);

}  // namespace casemill::io
