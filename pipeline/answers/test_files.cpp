#include "pipeline/answers/test_files.h"

#include <fmt/format.h>

#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/base/staged_output.h"

namespace casemill {

bool has_stored_answer(const io::TestFile& file) {
  if (io::status_of(file.stored_answer.path)) return true;
  if (errno != ENOENT && errno != ENOTDIR) throw io::SystemError("read", file.stored_answer.name);
  return false;
}

void report_missing_answer(const io::TestFile& file, FileResult& result) {
  result.fail({Severity::kBadData,
               "expected an answer in " + io::printable(file.stored_answer.name) + ", found no such file"},
              Status::kMissing);
}

std::string save_failure(const std::string& directory, const io::TestFile& file, std::uint64_t case_number,
                         const io::File& input, const io::File* answer) {
  std::string stem = file.relative_input;
  if (stem.ends_with(".in")) stem.resize(stem.size() - 3);
  stem = io::join_path(directory, fmt::format("{}-case{}", stem, case_number));
  const auto copy = [](const io::File& source, const std::string& path) {
    io::StagedOutput output(path);
    io::read_whole(source, [&](std::string_view bytes) { output.append(bytes); });
    output.commit();
  };
  if (answer != nullptr) copy(*answer, stem + ".ans");
  copy(input, stem + ".in");
  return stem + ".in";
}

}  // namespace casemill
