#include "pipeline/verify/grader.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/quoting.h"

namespace casemill {

Grade run_grader(const Program& program, const io::CommandLine& arguments, std::span<const Grade> members,
                 const io::ScratchDirectory& scratch, Slot& slot) {
  const auto name_for_grader = [](Verdict verdict) {
    return verdict == Verdict::kMemoryLimit || verdict == Verdict::kOutputLimit ? "RTE" : name_of(verdict);
  };
  std::string lines;
  for (const Grade& member : members)
    lines += fmt::format("{} {}\n", name_for_grader(member.verdict), member.score);
  const io::File input = io::File::in_memory(lines, "the grader's input");
  ToolRun grader(program, arguments, scratch);
  grader.run.input = &input;
  const io::RunResult result = slot.run(grader.run);
  const std::string_view printed = io::trimmed(result.output.head);
  const std::size_t space = std::min(printed.find_first_of(" \t"), printed.size());
  const auto verdict = static_cast<Verdict>(std::ranges::find(kVerdictNames, printed.substr(0, space)) -
                                            kVerdictNames.begin());
  const std::optional<double> score = leading_number(io::trimmed(printed.substr(space)));
  if (!result.succeeded() || !score || !kAnyOutcome.has(verdict))
    throw io::Error(with_message(
        fmt::format("the grader failed ({}), having printed {}", describe_ending(result), io::quote(printed)),
        ": ", result.errors.tail));
  return verdict == Verdict::kAccepted ? Grade{verdict, true, *score, 1} : Grade{verdict, true};
}

}  // namespace casemill
