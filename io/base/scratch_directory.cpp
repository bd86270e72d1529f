#include "io/base/scratch_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "io/base/owner_stamp.h"

namespace casemill::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kScratchPrefix = "casemill-scratch-";

void remove_tree(const std::string& path) {
  // Another thread may still be adding files when a signal comes.
  std::error_code error;
  for (int attempt = 0; attempt < 5; ++attempt) {
    fs::remove_all(path, error);
    if (!error) break;
  }
}

File open_directory(const std::string& path) {
  return {::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), path};
}

void remove_abandoned_scratch(const fs::path& root) {
  std::error_code error;
  for (fs::directory_iterator entry(root, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kScratchPrefix) || !has_owner_ended(name.substr(kScratchPrefix.size()))) continue;
    const File directory = open_directory(entry->path());
    if (directory.descriptor() >= 0 && directory.status().st_uid == ::geteuid() &&
        ::flock(directory.descriptor(), LOCK_EX | LOCK_NB) == 0) {
      remove_tree(entry->path());
    }
  }
}

}  // namespace

ScratchDirectory::ScratchDirectory() {
  const char* const chosen = std::getenv("TMPDIR");
  const fs::path root = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  remove_abandoned_scratch(root);
  // The lock shows a run in another container, which cannot see our process, that the directory is alive.
  // Such a run may have swept it away just before.
  do {
    path_ = root / (std::string(kScratchPrefix) + owner_stamp() + "XXXXXX");
    if (::mkdtemp(path_.data()) == nullptr) throw SystemError("make a scratch directory in", root.string());
    lock_ = open_directory(path_);
    ::flock(lock_.descriptor(), LOCK_EX);
  } while (!status_of(path_));
  cleanup_.emplace([this] { remove_tree(path_); });
}

ScratchDirectory::~ScratchDirectory() { remove_tree(path_); }

ScratchPath::~ScratchPath() {
  // This takes a file or an empty directory, and is several times as fast.
  if (!path_.empty() && std::remove(path_.c_str()) != 0 && errno != ENOENT) remove_tree(path_);
}

}  // namespace casemill::io
