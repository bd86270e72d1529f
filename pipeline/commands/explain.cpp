#include "io/files/test_file.h"
#include "pipeline/commands/command.h"
#include "pipeline/games/explanation.h"
#include "pipeline/options/common_options.h"
#include "pipeline/report/log.h"
#include "pipeline/report/summary.h"

namespace casemill::cli {
namespace {

Severity run_explain(const Arguments& arguments) {
  arguments.expect_at_most_operands(1);
  const std::uint64_t case_number = arguments.integer("case", 1, UINT64_MAX).value_or(1);
  const Problem problem = load_problem(arguments.required("problem"));
  expect_game(problem);
  if (arguments.has("position") && !problem.game->has_many_positions)
    throw UsageError(R"(--position needs a problem with queries or "each")");
  const std::uint64_t position = arguments.integer("position", 1, UINT64_MAX).value_or(1);

  const std::string path = arguments.operands().empty() ? "-" : arguments.operands()[0];
  const io::TestFile file{.input = {path, path == "-" ? std::string(io::kStandardInputName) : path},
                          .is_standard_input = path == "-"};
  try {
    io::print(explain_case(problem, file.open(), {&problem.layout, &chosen_kernel()}, case_number, position));
    warn_of_unchecked_pieces(problem);
    return Severity::kNone;
  } catch (const Failure& failure) {
    log::error(place_of({file.input.name}, failure), failure.message);
    return failure.severity;
  }
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .synopsis = "-p PROBLEM [FILE] [--case K] [--position K]",
          .summary = "Show why a case has its answer",
          .description =
              "Shows one case's heaps with their Grundy values, the XOR in binary columns, who wins, and a "
              "winning move. With no FILE, or \"-\", it reads standard input.",
          .examples = {"echo 2 1 1 1 2 | casemill explain -p qcj6 --case 2"},
          .options = {kProblemOption,
                      {"case", 0, "K", "Which case, counting from 1 (default 1)."},
                      {"position", 0, "K", "Which of its queries, or values of \"each\" (default 1)."}},
          .run = run_explain};
}

}  // namespace casemill::cli
