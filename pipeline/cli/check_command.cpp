#include "pipeline/answers/solving_stages.h"
#include "pipeline/cli/batch.h"
#include "pipeline/judge/solution_stages.h"

namespace casemill::cli {
namespace {

SolutionSettings check_settings(const Arguments& arguments) {
  if (!arguments.has("problem") && !arguments.has("solution"))
    throw UsageError("give a problem with -p, a solution with -s, or both");
  arguments.refuse_together("checker", {"output-validator", "exact", "ignore-case", "float-tolerance"});
  arguments.refuse_together("output-validator", {"exact", "ignore-case", "float-tolerance"});
  arguments.refuse_together("exact", {"ignore-case", "float-tolerance"});
  SolutionSettings settings = solution_settings(arguments);
  settings.comparison = {arguments.has("ignore-case"), arguments.has("exact"),
                         arguments.real("float-tolerance", 0, 1e18)};
  settings.checker = arguments.text("checker");
  settings.validator = arguments.text("output-validator");
  return settings;
}

Severity run_check(const Arguments& arguments) {
  const SolutionSettings settings = check_settings(arguments);
  Batch batch("check", arguments);
  if (settings.solution.empty()) expect_game(*batch.problem(), "; give a solution with -s");
  if (std::ranges::count(arguments.operands(), "-") > 0)
    throw UsageError("check cannot read standard input, which has no stored answer");
  batch.find_inputs(arguments.operands());
  const std::string failures_directory = arguments.text("save-failures");
  batch.start();

  std::optional<GameSolver> solver;
  if (batch.problem() != nullptr && batch.problem()->game) solver.emplace(*batch.problem());
  if (settings.solution.empty() && !settings.has_own_judge()) {
    batch.run(check_answers(batch.reading(), solver.value(), settings.comparison, failures_directory),
              Batch::Verdicts::kAsResults);
  } else {
    Harness harness(settings, batch.jobs());
    spool_streams(batch.files(), harness.scratch());
    if (!settings.solution.empty()) batch.report().time_limit = settings.time_limit;
    batch.run(run_solution(harness, {.reading = batch.reading(),
                                     .solver = solver ? &*solver : nullptr,
                                     .splits = arguments.has("split"),
                                     .failures_directory = failures_directory}),
              Batch::Verdicts::kAsResults);
  }
  return batch.finish("passed");
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .synopsis = "[-p PROBLEM] [-s COMMAND] PATH...",
          .summary = "Compare a solver's or a solution's output with the stored answers",
          .description =
              "Compares the stored answers with the built-in solver's (-p) or with a solution's output (-s). "
              "Given both, it names "
              "the case on which the solution fails, and the built-in solver stands in for missing answers. "
              "Each failure is a "
              "tab-separated line on standard output: input, verdict, case and cause. It never writes among "
              "the data.",
          .examples = {"casemill check -p cses-nim-game-1 tests.zip",
                       "casemill check -p towers -s mine.py --save-failures failed/ data/"},
          .options = joined(
              {{kProblemOption},
               solution_options(),
               {kSplitOption,
                {"ignore-case", 0, "", "Compare tokens without regard to letter case."},
                {"exact", 0, "", "Compare bytes, not tokens."},
                {"float-tolerance", 0, "E", "Accept numbers whose absolute or relative error is at most E."},
                {"checker", 0, "COMMAND", "Judge with a testlib checker."},
                {"output-validator", 0, "COMMAND", "Judge with a Kattis output validator."},
                kSaveFailuresOption,
                {"answer-ext", 0, "EXT", "The answer to X.in is X.EXT."},
                kIgnoreExtraOption,
                kArchiveLimitOption,
                kShardOption},
               run_options()}),
          .run = run_check};
}

}  // namespace casemill::cli
