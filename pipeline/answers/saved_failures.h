#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "io/base/scratch_directory.h"
#include "io/files/path_claims.h"
#include "io/files/test_file.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {

// Saves each failing case as a test of its own, named STEM-caseK.in and STEM-caseK.ans. STEM is the input's
// path relative to the PATH that the user gave. If an earlier input has the same stem, the folder's name is
// added ("secret-1"), and then a number if that is taken too ("secret-1~2").
class SavedFailures {
 public:
  // A callback that writes a file's text to the given sink.
  using Contents = std::function<void(const TextSink&)>;

  // Removes from `files` the cases that an earlier run saved in `directory`, and returns their names. Throws
  // io::Error if a case would be saved beside its own input.
  [[nodiscard]] static std::vector<std::string> remove_saved_cases(const std::string& directory,
                                                                   std::vector<io::TestFile>& files);

  // Assigns every stem up front, so that names do not depend on which files fail or on sharding.
  // Requires: `claims` holds every path that the run reads.
  SavedFailures(const std::string& directory, std::span<const io::TestFile> files, io::PathClaims claims);

  // Returns the saved case's path without an extension.
  [[nodiscard]] std::string stem_of(const io::TestFile& test, std::uint64_t case_number) const {
    return stems_.at(test.input.name) + std::to_string(case_number);
  }

  // Saves a case and returns "; saved as PATH" for the error message. `answer` may be null. Thread-safe.
  // Throws io::Error if writing fails or would overwrite an input.
  [[nodiscard]] std::string save(const io::TestFile& test, std::uint64_t case_number, const Contents& input,
                                 const Contents& answer) const;

 private:
  io::PathClaims claims_;
  std::unordered_map<std::string, std::string> stems_;  // From an input's name to its stem's path.
};

// `file` must outlive the result.
[[nodiscard]] SavedFailures::Contents contents_of(const io::ScratchPath& file);

// Writes STEM.in, and STEM.ans unless `answer` is null. An earlier test of that name is replaced, with all
// its answers, only once both new files are on disk. Throws io::Error.
void save_test(const std::string& stem, const SavedFailures::Contents& input,
               const SavedFailures::Contents& answer);

}  // namespace casemill
