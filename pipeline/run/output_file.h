#pragma once

#include <optional>
#include <string>

#include "io/base/file.h"
#include "io/base/scratch_directory.h"
#include "pipeline/schedule/scheduler.h"

namespace casemill {

// Holds the output of a run, in bounded memory. One thread at a time. Every member throws io::SystemError.
//
// A short output stays in an in-memory file, because a file on ext4 added a quarter to the time of a tiny
// run. A long output moves to scratch space while it is being written.
class OutputFile {
 public:
  // `scratch` must outlive this object.
  explicit OutputFile(const io::ScratchDirectory& scratch)
      : scratch_(&scratch), file_(io::File::in_memory("", "the output")) {}
  // Writes straight into `destination`, an empty regular file, which saves copying the output there later.
  OutputFile(const io::ScratchDirectory& scratch, const io::File& destination)
      : scratch_(&scratch), file_(destination.read_from(0)), is_in_memory_(false) {}

  // Runs a program with this as its standard output. Requires: the output is empty.
  [[nodiscard]] io::RunResult capture(io::Run run, Slot& slot);

  // For reading.
  [[nodiscard]] const io::File& file() const { return file_; }
  void append(std::string_view text);
  // For casemill's own writes, of any size. Requires: the output is empty.
  [[nodiscard]] const io::File& writable();
  void clear();

  // A path that only this process can open.
  [[nodiscard]] std::string private_path() const;
  // A path that any program can open. This may copy the output, so it must be complete.
  [[nodiscard]] const std::string& public_path();

 private:
  void adopt(io::ScratchPath path);

  const io::ScratchDirectory* scratch_;
  io::File file_;
  bool is_in_memory_ = true;
  bool is_at_path_ = false;  // If false, `path_` holds at most a copy.
  std::optional<io::ScratchPath> path_;
};

}  // namespace casemill
