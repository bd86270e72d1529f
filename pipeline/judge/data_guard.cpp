#include "pipeline/judge/data_guard.h"

#include "io/base/quoting.h"

namespace casemill {

DataGuard::DataGuard(const io::TestFile& test, bool answer_may_be_replaced)
    : test_(test), answer_may_be_replaced_(answer_may_be_replaced) {
  if (!test.error.empty()) return;
  input_ = test.status;
  stored_answer_ = io::status_of(test.stored_answer.path);
  if (test.answer.path != test.stored_answer.path) answer_ = io::status_of(test.answer.path);
}

void DataGuard::note_new_answer() {
  (test_.answer.path == test_.stored_answer.path ? stored_answer_ : answer_) =
      io::status_of(test_.answer.path);
}

void DataGuard::expect_unchanged() {
  expect_unchanged(test_.input, input_, false);
  expect_unchanged(test_.stored_answer, stored_answer_, answer_may_be_replaced_);
  expect_unchanged(test_.answer, answer_, answer_may_be_replaced_);
}

void DataGuard::expect_unchanged(const io::NamedPath& file, std::optional<io::FileStatus>& before,
                                 bool may_be_replaced) {
  if (!before || !S_ISREG(before->st_mode)) return;
  const auto now = io::status_of(file.path);
  if (now && io::is_unchanged(*before, *now)) return;
  const bool is_replaced = now && now->st_ino != before->st_ino;
  before = now;
  if (is_replaced && may_be_replaced) return;
  throw io::Error(io::printable(file.name) + (now ? " was changed" : " was removed") +
                      " while the solution was being run; a solution that opens files by name needs "
                      "--input-file and --output-file",
                  file.name);
}

}  // namespace casemill
