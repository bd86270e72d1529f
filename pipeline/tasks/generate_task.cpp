#include "io/archive/file_format.h"
#include "pipeline/tasks/tasks.h"

namespace casemill {

std::string generated_path_of(const io::TestFile& file, const std::string& directory) {
  return directory.empty() ? io::uncompressed_name(file.input.name)
                           : io::join_path(directory, io::uncompressed_name(file.relative_input));
}

Task generate_task(const std::string& directory) {
  return {[directory](Plan& plan, const Progress&) -> TestJob {
    plan.inputs(/*regenerates=*/true);
    return [&plan, directory](std::size_t test, Slot&) {
      const io::TestFile& file = plan.package().tests[test].file;
      io::StagedOutput input(generated_path_of(file, directory));
      io::copy_whole(plan.prepared(test).input.open(), input.file());
      input.commit();
      plan.guard(test).note_written(file.input, /*may_be_replaced=*/true);
      return TestResult{};
    };
  }};
}

}  // namespace casemill
