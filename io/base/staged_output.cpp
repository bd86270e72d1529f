#include "io/base/staged_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "io/base/owner_stamp.h"
#include "io/base/paths.h"

namespace casemill::io {
namespace {

constexpr std::string_view kStagingPrefix = ".casemill-";
constexpr std::string_view kStagingSuffix = ".tmp";

std::string directory_of(const std::string& path) {
  const std::string folder = split_path(path).folder;
  return folder.empty() ? "." : folder;
}

// Also flushes the directory's parents, since the directory itself may be new.
void sync_directories(const std::string& directory) {
  // Some shared file systems do not support fsync on a directory, which is not an error.
  if (::fsync(File::open(directory).descriptor()) != 0 && errno != EINVAL && errno != ENOTSUP)
    throw SystemError("write", directory);
  for (auto path = std::filesystem::path(directory).parent_path();; path = path.parent_path()) {
    const File parent(::open(path.empty() ? "." : path.c_str(), O_RDONLY | O_CLOEXEC), path);
    if (parent.descriptor() >= 0) ::fsync(parent.descriptor());
    if (!path.has_relative_path()) break;
  }
}

}  // namespace

StagedOutput::StagedOutput(std::string destination, Options options)
    : destination_(std::move(destination)), directory_(directory_of(destination_)), options_(options) {
  int descriptor = open_staging_file();
  if (descriptor < 0 && errno == ENOENT) {
    make_directories(directory_);
    descriptor = open_staging_file();
  }
  if (descriptor < 0) throw SystemError("write", destination_);
  file_ = File(descriptor, destination_);
}

StagedOutput::~StagedOutput() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

int StagedOutput::open_staging_file() {
  static const bool can_link_by_descriptor = ::access("/proc/self/fd", X_OK) == 0;
  if (options_.may_be_unnamed && can_link_by_descriptor) {
    const int descriptor = ::open(directory_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor >= 0 || (errno != EOPNOTSUPP && errno != EISDIR && errno != EINVAL)) return descriptor;
  }
  for (;;) {
    choose_temporary_name();
    const int descriptor = ::open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) return descriptor;
    // The lock marks the file as in use. If another run removes the file before it is locked, try again.
    ::flock(descriptor, LOCK_EX);
    if (::access(temporary_.c_str(), F_OK) == 0) return descriptor;
    ::close(descriptor);
  }
}

void StagedOutput::choose_temporary_name() {
  thread_local std::mt19937_64 random(std::random_device{}());
  temporary_ = directory_ + '/' + std::string(kStagingPrefix) + owner_stamp() + std::to_string(random()) +
               std::string(kStagingSuffix);
  remove_temporary_.emplace([path = temporary_] { ::unlink(path.c_str()); });
}

bool StagedOutput::link_as(const std::string& path) const {
  // AT_EMPTY_PATH avoids a lookup in /proc, but before Linux 6.10 only root may use it.
  if (::linkat(file_.descriptor(), "", AT_FDCWD, path.c_str(), AT_EMPTY_PATH) == 0) return true;
  if (errno == EEXIST) return false;
  const std::string source = "/proc/self/fd/" + std::to_string(file_.descriptor());
  return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void StagedOutput::flush() const {
  if (options_.durable) file_.sync();
  // A network file system reports a full disk at close. Closing a duplicate checks that and keeps the lock.
  if (!temporary_.empty()) File::duplicate(file_.descriptor(), destination_).close();
}

void StagedOutput::finish_commit() {
  temporary_.clear();
  file_.close();
  if (options_.durable) sync_directories(directory_);
}

void StagedOutput::prepare() {
  if (is_prepared_) return;
  const auto old = status_of(destination_);
  if (old) ::fchmod(file_.descriptor(), old->st_mode & 0777);
  if (old && !options_.durable) file_.sync();
  flush();
  if (temporary_.empty()) {
    // link() cannot replace a file, so link the data under a hidden name and then rename it.
    ::flock(file_.descriptor(), LOCK_EX);
    choose_temporary_name();
    if (!link_as(temporary_)) throw SystemError("write", destination_);
  }
  is_prepared_ = true;
}

void StagedOutput::commit() {
  if (!is_prepared_ && !status_of(destination_) && commit_if_absent()) return;
  prepare();
  if (::rename(temporary_.c_str(), destination_.c_str()) != 0) throw SystemError("write", destination_);
  finish_commit();
}

bool StagedOutput::commit_if_absent() {
  flush();
  bool named = false;
  if (temporary_.empty()) {
    named = link_as(destination_);
  } else if (::link(temporary_.c_str(), destination_.c_str()) == 0) {
    named = true;
    ::unlink(temporary_.c_str());
  } else if (errno != EEXIST) {
    // The file system has no hard links, as with FAT.
    if (status_of(destination_)) return false;
    named = ::rename(temporary_.c_str(), destination_.c_str()) == 0;
  }
  if (!named && errno != EEXIST) throw SystemError("write", destination_);
  if (named) finish_commit();
  return named;
}

void remove_abandoned_outputs(const std::string& directory) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory.empty() ? "." : directory, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kStagingPrefix) || !name.ends_with(kStagingSuffix)) continue;
    if (!has_owner_exited(std::string_view(name).substr(kStagingPrefix.size()))) continue;
    const File staged(::open(entry->path().c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC), name);
    if (::flock(staged.descriptor(), LOCK_EX | LOCK_NB) == 0) ::unlink(entry->path().c_str());
  }
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw SystemError("remove", path);
}

void make_durable(const std::string& path) {
  File::open(path).sync();
  sync_directories(directory_of(path));
}

void write_file(const std::string& path, std::string_view bytes) {
  StagedOutput output(path);
  output.append(bytes);
  output.commit();
}

}  // namespace casemill::io
