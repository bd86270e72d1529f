#include "io/base/scratch_directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "io/base/owner_stamp.h"

namespace casemill::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kScratchPrefix = "casemill-scratch-";

// A program may leave folders that their owner cannot change or list.
void unlock_folders(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(path, error))) return;
  fs::permissions(path, fs::perms::owner_all, error);
  for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
    unlock_folders(entry->path());
}

void remove_tree(const std::string& path) {
  // Another thread may still be adding files when a signal comes.
  std::error_code error;
  for (int attempt = 0; attempt < 5; ++attempt) {
    fs::remove_all(path, error);
    if (!error) break;
    unlock_folders(path);
  }
}

File open_directory(const std::string& path) {
  return {::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), path};
}

// Returns true if the directory is still empty and has its original permissions.
bool is_untouched(const std::string& path) {
  const File directory = open_directory(path);
  FileStatus status{};
  if (::fstat(directory.descriptor(), &status) != 0 || (status.st_mode & ACCESSPERMS) != S_IRWXU)
    return false;
  // The entries "." and ".." take this many bytes, and the buffer has room for any third entry.
  constexpr ssize_t kTwoShortEntries = 48;
  std::array<char, 2 * sizeof(dirent64)> entries;
  return ::getdents64(directory.descriptor(), entries.data(), entries.size()) == kTwoShortEntries &&
         ::getdents64(directory.descriptor(), entries.data(), entries.size()) == 0;
}

void remove_abandoned_scratch(const fs::path& root) {
  std::error_code error;
  for (fs::directory_iterator entry(root, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kScratchPrefix) || !has_owner_exited(name.substr(kScratchPrefix.size()))) continue;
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
  // A run in another container cannot see this process, so the lock tells it that the directory is in use. If
  // such a run removes the directory before it is locked, try again.
  do {
    path_ = root / (std::string(kScratchPrefix) + owner_stamp() + "XXXXXX");
    if (::mkdtemp(path_.data()) == nullptr) throw SystemError("make a scratch directory in", root.string());
    lock_ = open_directory(path_);
    ::flock(lock_.descriptor(), LOCK_EX);
  } while (!status_of(path_));
  cleanup_.emplace([this] { remove_tree(path_); });
}

ScratchDirectory::~ScratchDirectory() { remove_tree(path_); }

EmptyDirectory::EmptyDirectory(const ScratchDirectory& scratch) : scratch_(scratch) {
  if (const std::scoped_lock lock(scratch.mutex_); !scratch.spare_directories_.empty()) {
    path_ = std::move(scratch.spare_directories_.back());
    scratch.spare_directories_.pop_back();
    return;
  }
  // make_directories would recreate the scratch directory if a signal had just removed it.
  path_ = scratch.fresh_path();
  if (::mkdir(path_.c_str(), S_IRWXU) != 0) throw SystemError("create", path_);
}

EmptyDirectory::~EmptyDirectory() {
  if (path_.empty()) return;
  if (!is_untouched(path_)) {
    remove_tree(path_);
    return;
  }
  const std::scoped_lock lock(scratch_.mutex_);
  scratch_.spare_directories_.push_back(std::move(path_));
}

ScratchPath::~ScratchPath() {
  if (!path_.empty() && ::unlink(path_.c_str()) != 0 && errno != ENOENT) remove_tree(path_);
}

}  // namespace casemill::io
