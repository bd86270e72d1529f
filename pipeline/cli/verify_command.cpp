#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/cli/judging.h"
#include "pipeline/cli/package_batch.h"
#include "pipeline/package/verify/verifier.h"
#include "pipeline/report/live_table.h"
#include "pipeline/report/log.h"
#include "pipeline/report/package_summary.h"
#include "pipeline/report/summary.h"

namespace casemill::cli {
namespace {

using package::Candidate;

// Tells the user of each package as it is finished.
class Commentator final : public LiveTable {
 public:
  Commentator(std::size_t packages, bool wants_table) : LiveTable(packages), wants_table_(wants_table) {}

  void on_finish(std::size_t package, PackageResult& result) override {
    io::halt_if_dying();
    try {
      log::print_result(result_lines(result));
    } catch (...) {
      result.errors.push_back({"casemill", current_failure().message});
    }
    LiveTable::on_finish(package, result);
    if (wants_table_ && !log::shows_progress())
      log::requested_lines(table_text(result, {.columns = 100, .rows = SIZE_MAX}, false));
    const std::string name = io::printable(result.name);
    for (const SubmissionResult& submission : result.submissions) detail_tests(result, submission);
    for (const std::string& warning : result.warnings) log::warning(name, warning);
    for (const Diagnostic& error : result.errors) log::error(error.place, error.message);
    if (!result.tests.empty()) log::lines(fmt::format("{}: {}\n", name, package_summary(result)));
    if (result.time_limit) log::lines(fmt::format("{}: {}\n", name, time_limit_text(result)));
  }

 private:
  static void detail_tests(const PackageResult& package, const SubmissionResult& submission) {
    for (std::size_t test = 0; log::wants_details() && test < submission.cells.size(); ++test) {
      if (const Cell& cell = submission.cells[test]; cell.was_run())
        log::detail(io::printable(fmt::format("{}: {} on {}: {}, {}", package.name, submission.file,
                                              package.tests[test], name_of(cell.verdict),
                                              io::duration(cell.cpu_seconds))));
    }
  }

  bool wants_table_;  // Also where there is no terminal.
};

// Keeps this shard's packages. Each is weighed by its runs and the bytes that those read.
void keep_share(std::vector<Candidate>& candidates, io::Shard& shard) {
  constexpr std::uint64_t kBytesForARun = 100'000;
  std::vector<io::Load> loads;
  for (const Candidate& candidate : candidates) {
    io::Load& load = loads.emplace_back(io::Load{candidate.place.relative_name()});
    if (!candidate.package) continue;
    for (const package::Test& test : candidate.package->tests)
      load.bytes += kBytesForARun +
                    io::status_of(candidate.package->path_of(test.input)).value_or(io::FileStatus{}).st_size;
    load.bytes *= candidate.package->submissions.size() + 1;
  }
  io::keep_share(candidates, loads, shard);
}

void claim_tests(const package::Package& package, io::PathClaims& claims) {
  for (const package::Test& test : package.tests) {
    for (const std::string* file : {&test.input, &test.answer})
      claims.read(package.path_of(*file), package.name_of(*file));
  }
}

void add_solution(const Arguments& arguments, std::vector<Candidate>& candidates,
                  package::Workshop& workshop) {
  const ProgramSource source = solution_from(arguments);
  // A command that cannot be found is the user's mistake, and no package's.
  if (!with_additions(source, {}).bundle)
    workshop.scheduler.for_each(
        1, [&](std::size_t, Slot& slot) { std::ignore = build_program(source, workshop.scratch, slot); });
  for (Candidate& candidate : candidates) {
    if (!candidate.package) continue;
    const std::size_t expectation =
        candidate.package->add(package::Expectation{.permitted = {Verdict::kAccepted}});
    candidate.package->submissions.push_back({.source = with_additions(source, candidate.package->additions),
                                              .expectations = {expectation},
                                              .must_run = true});
  }
}

Severity run_verify(const Arguments& arguments) {
  if (arguments.operands().empty()) throw UsageError("name at least one package, folder or archive");
  arguments.needs("compile-flags", "solution");
  const Settings settings("verify", arguments);
  std::ignore = rules_from(arguments, {});  // Refuses a bad limit even if no package can be read.
  Workload workload = find_packages(settings);
  std::vector<Candidate> candidates = std::move(workload.packages);
  for (const Candidate& candidate : candidates) {
    if (candidate.package && (arguments.has("report") || arguments.has("log-file")))
      claim_tests(*candidate.package, workload.claims);
  }
  Batch batch(settings, std::move(workload));
  Report& report = batch.report();
  if (report.shard) keep_share(candidates, *report.shard);

  package::Workshop workshop(settings.jobs);
  if (arguments.has("solution")) add_solution(arguments, candidates, workshop);
  report.packages = [&] {
    Commentator commentator(candidates.size(), arguments.has("stats"));
    return package::verify_packages(candidates, arguments.has("all"), workshop, commentator);
  }();
  std::ranges::transform(report.packages, std::back_inserter(report.files), &PackageResult::as_file_result);
  report.stages = workshop.stages();
  report.programs_cpu_seconds = workshop.scheduler.cpu_seconds();
  report.seconds = settings.since_start.seconds();
  return batch.finish_with(contest_summary(report));
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .synopsis = "PATH...",
      .summary = "Check problem packages: their inputs, checkers, submissions and time limits",
      .description =
          "Finds the Kattis, Polygon and Hydro packages in each folder or archive. For each it runs the "
          "generators and the validators, judges every submission, and compares that with what the package "
          "expects. Each submission and each other finding is a tab-separated line on standard output: "
          "package, file, verdict, score, standing and cause. It writes nothing there. A package's programs "
          "are code, and this is no sandbox: verify only what you trust.",
      .examples = {"casemill verify contest/", "casemill verify echo.zip --all --report echo.html"},
      .options = joined(
          {{{"all", 0, "", "Run every test, also where a submission's judge would have stopped."},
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
