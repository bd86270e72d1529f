#include "pipeline/package/validator.h"

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"

namespace casemill {

std::vector<FileResult> Validator::check_each(std::span<const io::TestFile> inputs, Slot& slot,
                                              const Progress& progress, const Check& check) {
  std::vector<FileResult> results(inputs.size());
  slot.for_each(inputs.size(), [&](std::size_t index, Slot& own_slot) {
    const io::Stopwatch stopwatch;
    const io::TestFile& test = inputs[index];
    FileResult& result = results[index] = {.input = test.input.name, .bytes = test.size()};
    try {
      const io::File input = test.open();
      const io::FileStatus before = input.status();
      check(index, input, result, own_slot);
      io::expect_unchanged(before, input);
    } catch (...) {
      result.failures.clear();
      result.fail(current_failure());
    }
    result.seconds = stopwatch.seconds();
    progress.add_bytes(test.size());
  });
  return results;
}

bool is_checktestdata(const std::string& path) { return io::lower_case(path).ends_with(".ctd"); }

std::unique_ptr<Validator> make_validator(const ValidatorChoice& choice, const io::ScratchDirectory& scratch,
                                          Slot& slot) {
  if (is_checktestdata(choice.source.given)) return make_script_validator(choice);
  Build build = build_program(choice.source, scratch, slot);
  if (build.verdict != Verdict::kAccepted) throw io::Error(build.message);
  return make_program_validator(std::move(build.program), choice, scratch);
}

}  // namespace casemill
