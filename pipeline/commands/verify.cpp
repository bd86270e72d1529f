#include "pipeline/commands/command.h"
#include "pipeline/commands/finding.h"
#include "pipeline/commands/session.h"
#include "pipeline/report/package_summary.h"
#include "pipeline/report/verify_printer.h"
#include "pipeline/verify/verifier.h"

namespace casemill::cli {
namespace {

struct VerifyOptions {
  explicit VerifyOptions(const Arguments& arguments)
      : common("verify", arguments), solution(arguments), runs_all(arguments.has("all")) {
    if (common.paths.empty()) throw UsageError("name at least one package, folder or archive");
    arguments.needs("compile-flags", "solution");
  }

  CommonOptions common;
  SolutionOptions solution;
  bool runs_all;
};

// The user's solution becomes one more submission of each package.
void add_solution(const ProgramSource& source, Session& session) {
  // A program that cannot be found is the user's mistake. A source that does not compile gets the verdict CE.
  if (language_of(source.given) == nullptr || !io::status_of(source.given)) session.build({source});
  for (Package& package : session.packages()) {
    const std::size_t accepted = package.add(Expectation{.permitted = {Verdict::kAccepted}});
    package.submissions.push_back(
        {.source = with_additions(source, package.additions), .expectations = {accepted}});
  }
}

void verify_all(const VerifyOptions& options, Session& session) {
  Report& report = session.report();
  VerifyPrinter printer(session.packages().size(), options.common.shows_stats);
  report.packages = verify_packages(session.packages(), options.runs_all, session.context(), printer);
  std::ranges::transform(report.packages, std::back_inserter(report.files), &PackageResult::as_file_result);
  report.stages = session.context().stages();
  report.programs_cpu_seconds = session.context().scheduler.cpu_seconds();
  report.seconds = options.common.since_start.seconds();
}

Severity run_verify(const Arguments& arguments) {
  const VerifyOptions options(arguments);
  Workload workload = find_packages(options.common);
  apply_overrides(options.solution.overrides, workload);
  Session session(options.common, std::move(workload), "", Session::ShardUnit::kPackages);
  if (options.solution.is_given()) add_solution(options.solution.source, session);
  verify_all(options, session);
  return session.finish_with(contest_summary(session.report()));
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .synopsis = "PATH...",
      .summary = "Check problem packages: their inputs, checkers, submissions and time limits",
      .description =
          "Finds the problem packages in each folder or archive. For each it runs the "
          "generators and the validators, judges every submission, and compares that with what the package "
          "expects. Each submission and each other finding is a tab-separated line on standard output: "
          "package, file, verdict, score, standing and cause. It writes nothing there. A package's programs "
          "are code, and this is no sandbox: verify only what you trust.",
      .examples = {"casemill verify contest/", "casemill verify echo.zip --all --report echo.html"},
      .options = joined(
          {{{"all", 0, "", "Run every submission on every test, even after a time-out."},
            {"solution", 's', "COMMAND", "Judge this solution too, which should be accepted."},
            {"compile-flags", 0, kFlagsValue, "Flags for that solution's compiler, after the default ones."},
            {"time-limit", 0, "SECONDS", "CPU time for a run, in place of the package's limit."},
            {"memory-limit", 0, "MIB", "Memory for a run, in place of the package's limit."},
            {"output-limit", 0, "MIB", "Output of a run, in place of the package's limit."},
            kArchiveLimitOption,
            kShardOption},
           run_options()}),
      .run = run_verify};
}

}  // namespace casemill::cli
