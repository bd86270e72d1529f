#include "pipeline/answers/answer_file.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/answers/output_map.h"

namespace casemill {

void commit_answer(io::StagedOutput& answer, const std::string& path, const WritePolicy& policy,
                   FileResult& result) {
  if (answer.commit_if_absent()) return;
  if (policy.replaces && !io::status_of(path)) return answer.commit();  // Over a dangling link.

  const auto mismatch =
      compare_outputs(answer.read_back(), io::File::open(path), {.is_exact = policy.replaces});
  if (!mismatch) {
    if (policy.durable) io::make_durable(path);
  } else if (policy.replaces) {
    answer.commit();
  } else {
    const OutputMap map(answer.read_back(), result.cases);
    report_kept_answer(path, map.is_known() ? map.case_at(mismatch->expected_offset) : 0,
                       mismatch->description, result);
  }
}

void report_kept_answer(const std::string& path, std::uint64_t case_number, const std::string& difference,
                        FileResult& result) {
  const std::string place = case_number > 0 ? fmt::format(" at case {}", case_number) : "";
  result.fail({Severity::kBadData,
               fmt::format("the existing answer {} differs{}: {}; it is kept, and --force replaces it",
                           io::printable(path), place, difference),
               case_number},
              Status::kWrongAnswer);
}

}  // namespace casemill
