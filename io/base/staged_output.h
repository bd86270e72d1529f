#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/base/file.h"
#include "io/base/termination.h"

namespace casemill::io {

// An output file that gets its name only on commit. Until then, any existing file of that name is untouched,
// and the destructor discards the data. Not thread-safe. Failures throw SystemError, naming the destination.
//
// Where the file system allows, the data goes to an unnamed file, so even SIGKILL leaves nothing behind.
// Elsewhere it goes to a hidden file, which remove_abandoned_outputs deletes if the run is killed.
class StagedOutput {
 public:
  struct Options {
    bool durable = false;  // Flush the data and the directory entry to disk on commit.
    bool may_be_unnamed = true;
  };

  // Creates the destination's directory if it is missing.
  StagedOutput(std::string destination, Options options);
  explicit StagedOutput(std::string destination) : StagedOutput(std::move(destination), Options{}) {}
  StagedOutput(const StagedOutput&) = delete;
  StagedOutput& operator=(const StagedOutput&) = delete;
  ~StagedOutput();

  void append(std::string_view bytes) const { file_.write(bytes); }

  // The data so far, open for reading and writing.
  [[nodiscard]] const File& file() const { return file_; }

  // Does all of commit() but the final rename, so that several files can be replaced with little left to
  // fail. Requires: no more data is appended.
  void prepare();

  // Moves the data to the destination. If a file is already there, replaces it and keeps its permissions. The
  // data is then flushed to disk first, so that a crash cannot lose both files.
  void commit();

  // Like commit(), but returns false and changes nothing if the destination exists.
  [[nodiscard]] bool commit_if_absent();

 private:
  [[nodiscard]] int open_staging_file();
  void choose_temporary_name();
  [[nodiscard]] bool link_as(const std::string& path) const;
  void flush() const;
  void finish_commit();

  std::string destination_;
  std::string directory_;
  Options options_;
  std::string temporary_;
  std::optional<Cleanup> remove_temporary_;
  File file_;
  bool is_prepared_ = false;
};

// Removes the staging files that killed runs on this machine left in `directory`.
void remove_abandoned_outputs(const std::string& directory);

// Removes a file, if it exists.
void remove_file(const std::string& path);

// Flushes an existing file and its directory entry to disk.
void make_durable(const std::string& path);

// Writes a whole file atomically, through a StagedOutput.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace casemill::io
