#pragma once

#include <optional>

#include "io/files/test_finder.h"

namespace casemill {

// Notices when a test's input or answers change, as when a solution opens one of them by name.
// One thread at a time.
class DataGuard {
 public:
  // Make it before anything runs. `test` must outlive it. With `answer_may_be_replaced`, only writing into
  // the answer counts, since another casemill may put a new one in its place.
  DataGuard(const io::TestFile& test, bool answer_may_be_replaced);

  [[nodiscard]] bool had_stored_answer() const { return stored_answer_.has_value(); }
  // Whether there was a file where a new answer would go.
  [[nodiscard]] bool had_answer() const {
    return (test_.answer.path == test_.stored_answer.path ? stored_answer_ : answer_).has_value();
  }

  // From now on the answer is guarded as it stands, since a later run could spoil it too.
  void note_new_answer();

  // Throws io::Error for a file that has changed or gone, and only once for each.
  void expect_unchanged();

 private:
  static void expect_unchanged(const io::NamedPath& file, std::optional<io::FileStatus>& before,
                               bool may_be_replaced);

  const io::TestFile& test_;
  bool answer_may_be_replaced_;
  std::optional<io::FileStatus> input_;
  std::optional<io::FileStatus> stored_answer_;
  std::optional<io::FileStatus> answer_;  // Only where that is another file than the stored answer.
};

}  // namespace casemill
