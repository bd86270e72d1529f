#include "pipeline/answers/answer_file.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "pipeline/answers/answer_map.h"
#include "pipeline/answers/stored_answer.h"

namespace casemill {

void commit_answer(io::StagedOutput& answer, const io::NamedPath& destination, const WritePolicy& policy,
                   FileResult& result) {
  if (answer.commit_if_absent()) return;
  if (policy.replaces) {
    if (!io::status_of(destination.path)) return answer.commit();  // The path is a dangling link.
    if (compare_outputs(answer.file().read_from(0), destination.open(), {.is_exact = true}))
      return answer.commit();
  } else {
    const auto [mismatch, lines, warning] =
        compare_with_stored(answer.file(), destination.open(), policy.comparison, Expected::kOutput);
    if (mismatch) {
      AnswerMap map(answer.file().read_from(0), result.cases);
      const std::uint64_t case_number = map.is_known() ? map.case_at(mismatch->expected_offset) : 0;
      return report_kept_answer(destination.name, case_number,
                                mismatch->description + (case_number == 0 ? ' ' + lines : ""), result);
    }
    if (!warning.empty()) result.warnings.push_back(warning);
  }
  if (policy.durable) io::make_durable(destination.path);
}

void report_kept_answer(const std::string& path, std::uint64_t case_number, const std::string& difference,
                        FileResult& result) {
  const std::string place = case_number > 0 ? fmt::format(" at case {}", case_number) : "";
  result.fail({Severity::kBadData,
               fmt::format("the existing answer {} differs{}: {}; it is kept, and --force replaces it",
                           io::printable(path), place, difference),
               case_number},
              Verdict::kWrongAnswer);
}

}  // namespace casemill
