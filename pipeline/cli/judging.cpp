#include "pipeline/cli/judging.h"

#include <fmt/format.h>
#include <unistd.h>

#include "io/base/quoting.h"
#include "pipeline/report/log.h"

namespace casemill::cli {
namespace {

using Convention = CheckerChoice::Convention;

SolutionLimits limits_from(const Arguments& arguments, SolutionLimits limits) {
  constexpr std::uint64_t kMostMib = std::uint64_t{1} << 24;
  limits.cpu_seconds = arguments.real("time-limit", 0.001, 1e6).value_or(limits.cpu_seconds);
  if (const auto mib = arguments.integer("memory-limit", 1, kMostMib)) limits.memory_bytes = *mib << 20;
  if (const auto mib = arguments.integer("output-limit", 1, kMostMib)) limits.output_bytes = *mib << 20;
  return limits;
}

NamedFiles files_from(const Arguments& arguments, NamedFiles files) {
  for (const std::string_view option : {"input-file", "output-file"}) {
    const std::string name = arguments.text(option);
    if (name.find('/') != std::string::npos || name == "." || name == "..")
      throw UsageError(
          fmt::format("--{} must be a file's name with no folder, got {}", option, io::quote(name)));
  }
  if (arguments.has("input-file")) files.input = arguments.text("input-file");
  if (arguments.has("output-file")) files.output = arguments.text("output-file");
  if (!files.input.empty() && files.input == files.output)
    throw UsageError("--input-file and --output-file must differ, or the input could pass for an output");
  return files;
}

CheckerChoice checker_from(const Arguments& arguments) {
  arguments.refuse_together("exact", {"ignore-case", "float-tolerance"});
  arguments.refuse_together("checker", {"output-validator", "cms-checker"});
  arguments.refuse_together("output-validator", {"cms-checker"});
  arguments.needs("validator-args", "output-validator");
  CheckerChoice choice{.comparison = {arguments.has("ignore-case"), arguments.has("exact")},
                       .arguments = io::split_words(arguments.text("validator-args"))};
  for (const auto& [option, convention] : {std::pair{"checker", Convention::kTestlib},
                                           {"output-validator", Convention::kKattis},
                                           {"cms-checker", Convention::kCms}}) {
    if (!arguments.has(option)) continue;
    arguments.refuse_together(option, {"exact", "ignore-case", "float-tolerance"});
    choice.convention = convention;
    choice.source = {arguments.text(option)};
  }
  if (arguments.real("float-tolerance", 0, 1e18))
    choice.comparison.tolerance.emplace(arguments.text("float-tolerance"));
  return choice;
}

double greatest_time_limit(const Suite& suite) {
  double greatest = suite.test_settings.empty() ? suite.settings[0].rules.limits.cpu_seconds : 0;
  for (const std::size_t setting : suite.test_settings)
    greatest = std::max(greatest, suite.settings[setting].rules.limits.cpu_seconds);
  return greatest;
}

}  // namespace

Options solution_options() {
  return {
      {"solution", 's', "COMMAND", "Your own solution: a command, run without a shell, or a source file."},
      {"time-limit", 0, "SECONDS", "CPU time for a run of the solution (default 60, or its package's)."},
      {"memory-limit", 0, "MIB", "Memory for a run of the solution (default 2048, or its package's)."},
      {"output-limit", 0, "MIB", "Output of a run of the solution (default 1024, or its package's)."},
      {"input-file", 0, "NAME", "The solution reads a file of this name, in a fresh directory."},
      {"output-file", 0, "NAME", "The solution writes a file of this name, in a fresh directory."},
      {"compile-flags", 0, kFlagsValue, "Flags for the solution's compiler, after the default ones."}};
}

Options case_options() {
  return {{"split", 0, "", "Spread each input's cases over several runs of the solution. Needs -p."},
          {"save-failures", 0, "DIR",
           "Write each failing case under DIR as an input of its own, with its answer. Needs -p."},
          {"trace-budget", 0, "N",
           "Try at most N parts of an input to find its failing case (default 128). Needs -p."}};
}

Options checker_options() {
  return {{"ignore-case", 0, "", "Compare tokens without regard to letter case."},
          {"exact", 0, "", "Compare bytes, not tokens."},
          {"float-tolerance", 0, "E", "Accept numbers whose absolute or relative error is at most E."},
          {"checker", 0, "COMMAND", "Judge with a testlib checker."},
          {"cms-checker", 0, "COMMAND", "Judge with a CMS checker."},
          {"output-validator", 0, "COMMAND", "Judge with a Kattis output validator."},
          {"validator-args", 0, kFlagsValue, "Arguments for the output validator, after its three paths."}};
}

ProgramSource solution_from(const Arguments& arguments) {
  return {arguments.text("solution"), io::split_words(arguments.text("compile-flags"))};
}

Rules rules_from(const Arguments& arguments, Rules rules) {
  rules.limits = limits_from(arguments, rules.limits);
  rules.files = files_from(arguments, rules.files);
  // Any flag for checking replaces all that a package says about checking, but for how it scores.
  const auto is_given = [&](const Option& option) { return arguments.has(option.name); };
  if (std::ranges::any_of(checker_options(), is_given) ||
      (arguments.has("interactor") && rules.checker.convention == Convention::kKattis)) {
    const Marking marking = rules.checker.marking;
    rules.checker = checker_from(arguments);
    rules.checker.marking = marking;
  }
  if (arguments.has("interactor")) {
    arguments.refuse_together("interactor", {"input-file", "output-file", "split", "save-failures"});
    rules.interaction = Interaction::kWithInteractor;
    rules.interactor = {arguments.text("interactor")};
    rules.most_passes = 1;
  }
  if (rules.is_dialogue() && rules.interactor.given.empty() &&
      rules.checker.convention != Convention::kKattis)
    throw UsageError("an interactive or multi-pass Kattis package can be judged only by an output validator");
  return rules;
}

Suite suite_from(const Settings& settings) {
  const Arguments& arguments = settings.arguments;
  for (const Option& option : joined({solution_options(), {kInteractorOption}}))
    arguments.needs(option.name, "solution");
  for (const std::string_view name : {"split", "trace-budget"}) arguments.needs(name, "solution");
  for (const Option& option : case_options()) arguments.needs(option.name, "problem");
  if (arguments.real("float-tolerance", 0, 1e18) >= 1)
    log::warning(fmt::format(
        "a --float-tolerance of {} lets 0 pass for any number; is the exponent's minus sign missing?",
        arguments.text("float-tolerance")));
  return {.submissions = {solution_from(arguments)},
          .settings = {{rules_from(arguments, {})}},
          .reading = settings.reading(),
          .problem = arguments.text("problem")};
}

void expect_built(const Build& build) {
  if (build.verdict != Verdict::kAccepted) throw io::Error(build.message);
  for (const std::string& warning : build.warnings) log::warning(warning);
}

std::unique_ptr<Judge> start_judge(Batch& batch, Suite suite, const CaseSolver* solver) {
  if (!suite.submissions[0].given.empty()) batch.report().time_limit = greatest_time_limit(suite);
  if (std::ranges::any_of(batch.files(), &io::TestFile::is_standard_input) && ::isatty(STDIN_FILENO) == 1)
    log::info("reading standard input; end it with Ctrl-D");
  suite.tests = batch.files();
  suite.solver = solver;
  auto judge = std::make_unique<Judge>(std::move(suite), batch.settings().jobs);
  expect_built(judge->build_of(0));
  return judge;
}

void run_judge(Batch& batch, Judge& judge, Task task, Verdicts verdicts) {
  const Arguments& arguments = batch.settings().arguments;
  task.splits = arguments.has("split");
  task.trace_budget = arguments.integer("trace-budget", 0, UINT32_MAX).value_or(task.trace_budget);
  task.saved = batch.saved_failures();
  const auto work = [&](const Progress& progress) {
    Judgement judgement = judge.run(task, progress);
    return FlowResult{std::move(judgement.table[0]), std::move(judgement.stages)};
  };
  batch.run(work, verdicts, task.goal == Task::Goal::kPrint);
}

}  // namespace casemill::cli
