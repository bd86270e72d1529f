#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/files/test_file.h"

namespace casemill {

// Notices when the files of a test change, as they do when a solution opens one of them for writing. Only the
// const members may overlap.
class FileGuard {
 public:
  // `advice` is added to messages, and must have static storage.
  explicit FileGuard(std::string_view advice = "") : advice_(advice) {}

  // Guards a file that has this status now. Nothing is guarded if the status is empty. With
  // `may_be_replaced`, only a write into the file counts, because another casemill may rename a new file over
  // it.
  void watch(const io::NamedPath& file, const std::optional<io::FileStatus>& status,
             bool may_be_replaced = false);
  // Guards a file that casemill has just written, in its new state.
  void note_written(const io::NamedPath& file, bool may_be_replaced);

  // Whether a file at this path is guarded. One that has appeared by itself may be the work of a solution.
  [[nodiscard]] bool knows(const std::string& path) const;
  // Throws io::Error if a guarded file has changed or gone.
  void expect_unchanged() const;

 private:
  struct Entry {
    io::NamedPath file;
    io::FileStatus status;
    bool may_be_replaced;
  };

  std::string_view advice_;
  std::vector<Entry> entries_;
};

}  // namespace casemill
