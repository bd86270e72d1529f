#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/base/file.h"
#include "io/base/termination.h"

namespace casemill::io {

// A private directory under $TMPDIR, removed with its contents when this object or the process ends. The
// constructor also removes those that killed runs left on this machine. Thread-safe.
class ScratchDirectory {
 public:
  // Throws SystemError.
  ScratchDirectory();
  ~ScratchDirectory();

  // The path is absolute.
  [[nodiscard]] const std::string& path() const { return path_; }

  // Returns a new, unused path inside the directory.
  [[nodiscard]] std::string fresh_path() const { return path_ + '/' + std::to_string(++names_); }

 private:
  friend class EmptyDirectory;

  std::string path_;
  File lock_;
  std::optional<Cleanup> cleanup_;
  mutable std::atomic<std::uint64_t> names_ = 0;
  mutable std::mutex mutex_;
  mutable std::vector<std::string> spare_directories_;
};

// Lends out an empty directory inside a scratch directory. A directory that is still empty afterwards is
// reused, because on ext4 creating and removing one takes as long as running a tiny program.
class EmptyDirectory {
 public:
  // `scratch` must outlive this object. Throws SystemError.
  explicit EmptyDirectory(const ScratchDirectory& scratch);
  EmptyDirectory(EmptyDirectory&& other) noexcept
      : scratch_(other.scratch_), path_(std::exchange(other.path_, {})) {}
  ~EmptyDirectory();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  const ScratchDirectory& scratch_;
  std::string path_;
};

// A unique path in a scratch directory. The destructor removes the file or directory at that path.
class ScratchPath {
 public:
  explicit ScratchPath(const ScratchDirectory& directory) : path_(directory.fresh_path()) {}
  ScratchPath(ScratchPath&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ScratchPath& operator=(ScratchPath&& other) noexcept {
    path_.swap(other.path_);
    return *this;
  }
  ~ScratchPath();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] File open() const { return File::open(path_); }

  // Creates the file, passes it to `write`, and closes it. Throws SystemError, for instance on a full disk.
  template <class Write>
  void fill(Write write) const {
    File file = File::create(path_);
    write(std::as_const(file));
    file.close();
  }

 private:
  std::string path_;
};

}  // namespace casemill::io
