#include "pipeline/answers/solving_stages.h"
#include "pipeline/commands/command.h"
#include "pipeline/commands/finding.h"
#include "pipeline/commands/session.h"
#include "pipeline/stress/saved_case_shrinker.h"
#include "pipeline/tasks/tasks.h"

namespace casemill::cli {
namespace {

void expect_check_usage(const Arguments& arguments) {
  if (!arguments.has("problem") && !arguments.has("solution"))
    throw UsageError("give a problem with -p, a solution with -s, or both");
  for (const std::string_view name : {"save-failures", "solution"}) arguments.needs("shrink", name);
  for (const std::string_view name : {"reference", "shrink-seconds"}) arguments.needs(name, "shrink");
  expect_solution_and_problem_where_needed(arguments);
  if (std::ranges::count(arguments.operands(), "-") > 0)
    throw UsageError("check cannot read standard input, which has no stored answer");
}

struct CheckOptions {
  explicit CheckOptions(const Arguments& arguments)
      : common("check", arguments, expect_check_usage),
        solution(arguments),
        rules(solution.overrides.applied_to({})),
        shrinks(arguments.has("shrink")) {
    if (!solution.is_given()) expect_game(*common.problem, "; give a solution with -s");
  }

  CommonOptions common;
  SolutionOptions solution;
  Rules rules;  // For the inputs that are in no package.
  bool shrinks;
};

// All are built before the first test, side by side, so that a mistake in one of the user's programs shows at
// once.
void build_programs(const CheckOptions& options, Session& session) {
  std::vector<ProgramSource> sources{options.rules.checker.source, options.rules.interactor,
                                     options.solution.reference};
  // A package that adds files to the solution builds its own copy, later.
  bool runs_as_given = !session.loose_files().empty() || session.packages().empty();
  for (const Package& package : session.packages()) {
    if (std::ranges::none_of(package.tests, &Test::is_wanted)) continue;
    runs_as_given |= !with_additions(options.solution.source, package.additions).bundle;
    sources.insert(sources.end(), {package.rules[0].checker.source, package.rules[0].interactor});
  }
  if (runs_as_given) sources.push_back(options.solution.source);
  session.build(sources);
}

void check_with_programs(const CheckOptions& options, const CaseSolver* solver, Session& session) {
  build_programs(options, session);
  session.add_plain_folder(options.rules);

  CaseHandling cases = session.case_handling(options.solution, solver);
  std::optional<stress::Oracle> oracle;
  std::optional<stress::SavedCaseShrinker> shrinker;
  if (options.shrinks) {
    oracle.emplace(session.build({options.solution.reference})[0], options.rules, solver,
                   options.common.reading(), session.context());
    shrinker.emplace(*options.common.problem, options.common.reading(), *oracle,
                     options.solution.shrink_seconds);
    cases.shrink = std::bind_front(&stress::SavedCaseShrinker::shrink, &*shrinker);
  }
  session.run(check_task(options.solution.source, Reference::kStoredOrSolver, cases), Verdicts::kAsResults);
}

Severity run_check(const Arguments& arguments) {
  const CheckOptions options(arguments);
  const SolutionOptions& solution = options.solution;
  Workload workload =
      find_inputs(options.common, solution.is_given() ? PackageUse::kWithRules : PackageUse::kAsFolders,
                  solution.save_directory);
  apply_overrides(solution.overrides, workload);
  Session session(options.common, std::move(workload), solution.save_directory);
  const std::unique_ptr<CaseSolver> solver = options.common.make_solver();

  if (solution.is_given() || !options.rules.checker.source.given.empty()) {
    check_with_programs(options, solver.get(), session);
  } else {
    session.run(check_answers(options.common.reading(), *solver, options.rules.checker.comparison,
                              session.saved_failures()),
                Verdicts::kAsResults);
  }
  return session.finish("passed");
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .synopsis = "[-p PROBLEM] [-s COMMAND] PATH...",
          .summary = "Compare a solver's or a solution's output with the stored answers",
          .description =
              "Compares the stored answers with the built-in solver's (-p) or with a solution's output (-s). "
              "Given both, it names the case on which the solution fails, and the built-in solver stands in "
              "for missing answers. Each failure is a tab-separated line on standard output: input, verdict, "
              "case and cause. In a problem package, a solution is judged by that package's checker, limits "
              "and interactor, unless flags say otherwise. It never writes among the data.",
          .examples = {"casemill check -p cses-nim-game-1 tests.zip",
                       "casemill check -p towers -s mine.py --save-failures failed/ data/"},
          .options = joined({{kProblemOption},
                             solution_options(),
                             case_options(),
                             {{"shrink", 0, "", "Shrink each saved case to the least that fails."},
                              kReferenceOption,
                              kShrinkSecondsOption},
                             checker_options(),
                             {kInteractorOption,
                              kAllowShortOption,
                              {"answer-ext", 0, "EXT", "The answer to X.in is X.EXT."},
                              kIgnoreExtraOption,
                              kAsFolderOption,
                              kArchiveLimitOption,
                              kShardOption},
                             run_options()}),
          .run = run_check};
}

}  // namespace casemill::cli
