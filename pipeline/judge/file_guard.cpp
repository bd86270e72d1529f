#include "pipeline/judge/file_guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/error.h"
#include "io/base/quoting.h"

namespace casemill {

void FileGuard::watch(const io::NamedPath& file, const std::optional<io::FileStatus>& status,
                      bool may_be_replaced) {
  if (status) entries_.push_back({file, *status, may_be_replaced});
}

void FileGuard::note_written(const io::NamedPath& file, bool may_be_replaced) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.file.path == file.path; });
  watch(file, io::status_of(file.path), may_be_replaced);
}

bool FileGuard::knows(const std::string& path) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.file.path == path; });
}

void FileGuard::expect_unchanged() const {
  for (const auto& [file, before, may_be_replaced] : entries_) {
    if (!S_ISREG(before.st_mode)) continue;
    const std::optional<io::FileStatus> now = io::status_of(file.path);
    if (now && (io::is_unchanged(before, *now) || (may_be_replaced && now->st_ino != before.st_ino)))
      continue;
    throw io::Error(fmt::format("{} was {} while the solution was being run{}", io::printable(file.name),
                                now ? "changed" : "removed", advice_),
                    file.name);
  }
}

}  // namespace casemill
