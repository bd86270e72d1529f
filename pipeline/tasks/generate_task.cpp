#include <cstdio>

#include "io/files/identical_files.h"
#include "pipeline/tasks/file_writer.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {
namespace {

class InputWriter final : public PackageTask {
 public:
  InputWriter(Plan& plan, const std::string& directory, bool replaces)
      : plan_(plan), directory_(directory), writer_(plan, directory, replaces, /*is_durable=*/false) {
    plan.inputs({.remakes_tests = replaces, .is_for_keeps = directory.empty()});
  }

  TestResult run(std::size_t test, Slot& /*slot*/) override {
    TestResult result;
    if (has_changed(test)) remove_answer(test, result);
    writer_.write_input(test);
    writer_.write_answer(test);
    plan_.guard(test) = FileGuard();
    return result;
  }

  std::vector<LateFailure> conclude() override { return writer_.write_the_rest(); }

 private:
  [[nodiscard]] bool has_changed(std::size_t test) const {
    const Test& declared = plan_.package().tests[test];
    const std::string path = output_path_of(plan_.package(), declared.input, directory_);
    const std::string old_input = directory_.empty() ? declared.file.input.path : path;
    return io::status_of(old_input) &&
           !io::have_same_bytes(plan_.with_native_line_ends({old_input, path}).path,
                                plan_.prepared(test).input.path);
  }

  void remove_answer(std::size_t test, TestResult& result) const {
    const io::TestFile& file = plan_.package().tests[test].file;
    const std::string answer =
        directory_.empty() ? file.stored_answer.name : io::join_path(directory_, file.relative_answer);
    if (!io::is_regular_file(answer)) return;
    if (std::remove(answer.c_str()) != 0) throw io::SystemError("remove", answer);
    result.notes.emplace_back(
        "it has changed, so its old answer is removed; casemill solve writes a new one");
  }

  const Plan& plan_;
  std::string directory_;
  MadeFileWriter writer_;
};

}  // namespace

Task generate_task(const std::string& directory, bool replaces) {
  return {
      [=](Plan& plan, const Progress&) { return std::make_unique<InputWriter>(plan, directory, replaces); }};
}

}  // namespace casemill
