#include <set>

#include "io/base/quoting.h"
#include "pipeline/cli/batch.h"
#include "pipeline/report/log.h"
#include "pipeline/validate/input_validator.h"

namespace casemill::cli {
namespace {

void expect_rewritable(const std::vector<io::TestFile>& files) {
  for (const io::TestFile& file : files) {
    if (file.error.empty() && (file.in_archive || file.is_standard_input || !file.is_regular())) {
      throw UsageError("--fix cannot rewrite " + io::printable(file.input.name) +
                       ": it is not a file of its own");
    }
  }
}

// Only the files that need it are rewritten, and one that several links lead to only once.
Severity fix_files(Batch& batch) {
  const Settings& settings = batch.settings();
  InputValidator survey(*settings.problem, settings.reading());
  std::ignore = run_flow(batch.files(), survey.stages(), {.jobs = settings.jobs});
  std::vector<io::TestFile> files = survey.fixable_files();
  io::sort_naturally(files);
  std::set<std::string> seen;
  std::erase_if(
      files, [&](const io::TestFile& file) { return !seen.insert(io::real_path(file.input.path)).second; });

  const auto tell = [](FileResult& result) {
    if (result.has_failed()) return Announcer(Verdicts::kAsErrors).announce(result);
    log::info("fixed " + io::printable(result.input));
  };
  const Report fixes{.files = run_flow(files, rewrite_inputs(settings.reading()),
                                       {.jobs = settings.jobs, .progress = {tell}})
                                  .files};
  for (io::TestFile& file : batch.files()) file.status = io::status_of(file.input.path).value_or(file.status);
  return fixes.severity();
}

Severity run_validate(const Arguments& arguments) {
  std::ignore = arguments.required("problem");
  const Settings settings("validate", arguments);
  Workload workload = find_inputs(settings, arguments.operands());
  if (arguments.has("fix")) expect_rewritable(workload.found.files);
  Batch batch(settings, std::move(workload));
  const Severity fixing = arguments.has("fix") ? fix_files(batch) : Severity::kNone;

  InputValidator validator(*settings.problem, settings.reading());
  batch.run(validator.stages());
  Audit& audit = batch.report().audit.emplace(validator.audit());
  audit.identical_files = find_identical_files(batch.files(), settings.jobs);
  batch.report().seconds = settings.since_start.seconds();
  if (!arguments.has("quiet")) io::print(audit.text());
  return std::max(fixing, batch.finish("valid"));
}

}  // namespace

Command validate_command() {
  return {.name = "validate",
          .synopsis = "-p PROBLEM PATH...",
          .summary = "Enforce the strict form and the limits, and audit the tests",
          .description =
              "Checks that every input has exactly the problem's lines, single spaces, LF line ends and "
              "plain numbers, and keeps "
              "to its limits. Then it prints what the tests miss: limits never reached, the share of wins, "
              "and identical files.",
          .examples = {"casemill validate -p ninja8 data/", "casemill validate -p mine.toml --fix data/"},
          .options = joined(
              {{kProblemOption,
                {"fix", 0, "",
                 "Rewrite spacing, line ends, encoding and number spelling in place. No value changes."},
                kArchiveLimitOption,
                kShardOption},
               run_options()}),
          .run = run_validate};
}

}  // namespace casemill::cli
