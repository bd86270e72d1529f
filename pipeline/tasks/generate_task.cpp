#include <cstdio>

#include "io/archive/file_format.h"
#include "io/files/identical_files.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {
namespace {

class InputWriter final : public PackageTask {
 public:
  InputWriter(Plan& plan, std::string directory) : plan_(plan), directory_(std::move(directory)) {
    plan.inputs(/*regenerates=*/true);
  }

  TestResult run(std::size_t test, Slot& /*slot*/) override {
    const io::TestFile& file = plan_.package().tests[test].file;
    const io::NamedPath& generated = plan_.prepared(test).input;
    const std::string path = generated_path_of(file, directory_);
    io::StagedOutput input(path);
    io::copy_whole(generated.open(), input.file());

    TestResult result;
    const std::string old_input = directory_.empty() ? file.input.path : path;
    const std::string answer =
        directory_.empty() ? file.stored_answer.name : io::join_path(directory_, file.relative_answer);
    const bool changes =
        io::status_of(old_input) &&
        !io::have_same_bytes(plan_.with_native_line_ends({old_input, path}).path, generated.path);
    if (changes && io::is_regular_file(answer)) {
      if (std::remove(answer.c_str()) != 0) throw io::SystemError("remove", answer);
      result.notes.emplace_back(
          "it has changed, so its old answer is removed; casemill solve writes a new one");
    }
    input.commit();
    plan_.guard(test) = FileGuard();
    return result;
  }

 private:
  const Plan& plan_;
  std::string directory_;
};

}  // namespace

std::string generated_path_of(const io::TestFile& file, const std::string& directory) {
  return io::uncompressed_name(directory.empty() ? file.input.name
                                                 : io::join_path(directory, file.relative_input));
}

Task generate_task(const std::string& directory) {
  return {
      [directory](Plan& plan, const Progress&) { return std::make_unique<InputWriter>(plan, directory); }};
}

}  // namespace casemill
