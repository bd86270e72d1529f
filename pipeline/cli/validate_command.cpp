#include <set>

#include "io/base/quoting.h"
#include "io/files/identical_files.h"
#include "io/files/spooling.h"
#include "pipeline/cli/package_batch.h"
#include "pipeline/cli/validating.h"
#include "pipeline/judge/input_check.h"
#include "pipeline/report/log.h"
#include "pipeline/validate/input_validator.h"

namespace casemill::cli {
namespace {

void expect_rewritable(const std::vector<io::TestFile>& files) {
  for (const io::TestFile& file : files) {
    if (file.error.empty() && (file.in_archive || file.is_stream())) {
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
  FlowResult fixes =
      run_flow(files, rewrite_inputs(settings.reading()), {.jobs = settings.jobs, .progress = {tell}});
  for (io::TestFile& file : batch.files()) file.status = io::status_of(file.input.path).value_or(file.status);
  return Report{.files = std::move(fixes.files)}.severity();
}

// The groups of files that have the same bytes.
std::vector<std::vector<std::string>> find_identical_files(std::span<const io::TestFile> files, int jobs) {
  std::vector<std::string> paths;
  for (const io::TestFile& file : files) paths.push_back(file.is_stream() ? "" : file.input.path);
  const std::vector<std::size_t> firsts = io::first_copies(
      paths, [&](std::size_t count, const auto& work) { run_in_parallel(count, jobs, work); });
  std::vector<std::vector<std::string>> groups(files.size());
  for (std::size_t index = 0; index < files.size(); ++index)
    groups[firsts[index]].push_back(files[index].input.name);
  std::erase_if(groups, [](const auto& group) { return group.size() < 2; });
  return groups;
}

// `given` is the user's validator, which judges too. It may be null.
void validate_with_problem(Batch& batch, ValidatorRun* given) {
  const Settings& settings = batch.settings();
  // A broken condition is located by reading its file again.
  std::optional<io::ScratchDirectory> scratch;
  if (settings.problem->layout.needs_whole_cases() &&
      std::ranges::any_of(batch.files(), &io::TestFile::is_stream))
    io::spool_streams(batch.files(), scratch.emplace());
  InputValidator validator(*settings.problem, settings.reading());
  const Stages stages = validator.stages();
  if (given != nullptr) {
    given->judge(batch, &stages);
  } else {
    batch.run(stages);
  }
  Audit& audit = batch.report().audit.emplace(validator.audit());
  audit.identical_files = find_identical_files(batch.files(), settings.jobs);
  batch.report().seconds = settings.since_start.seconds();
  if (!settings.arguments.has("quiet")) io::print(audit.text());
}

Severity validate_packages(const Settings& settings) {
  Workload workload =
      find_package_tests(settings, "--problem is required, unless --validator or a problem package is given");
  claim_inputs(workload);
  Batch batch(settings, std::move(workload));
  run_on_packages(batch, package::validate_tests);
  return batch.finish("valid");
}

Severity run_validate(const Arguments& arguments) {
  const std::optional<ValidatorChoice> choice = validator_from(arguments);
  arguments.needs("fix", "problem");
  const Settings settings("validate", arguments);
  if (!choice && !settings.problem) return validate_packages(settings);
  Workload workload = find_inputs(settings, arguments.operands());
  if (arguments.has("fix")) expect_rewritable(workload.found.files);
  Batch batch(settings, std::move(workload));
  const auto given = choice ? std::make_unique<ValidatorRun>(*choice, settings.jobs) : nullptr;

  const Severity fixing = arguments.has("fix") ? fix_files(batch) : Severity::kNone;
  if (settings.problem) {
    validate_with_problem(batch, given.get());
  } else {
    given->judge(batch, nullptr);
  }
  return std::max(fixing, batch.finish("valid"));
}

}  // namespace

Command validate_command() {
  return {.name = "validate",
          .synopsis = "[-p PROBLEM] [--validator COMMAND] PATH...",
          .summary = "Enforce the strict form and the limits, and audit the tests",
          .description =
              "Checks that every input has exactly the problem's lines, single spaces, LF line ends and "
              "plain numbers, and keeps to its limits. Then it prints what the tests miss: limits never "
              "reached, the share of wins, and identical files. With --validator, a Checktestdata script or "
              "a testlib or Kattis validator judges each input, alone or as well. With neither, each problem "
              "package under PATH is judged by its own validators.",
          .examples = {"casemill validate -p ninja8 data/", "casemill validate -p mine.toml --fix data/",
                       "casemill validate --validator validate.ctd data/"},
          .options = joined(
              {{kProblemOption,
                {"fix", 0, "",
                 "Rewrite spacing, line ends, encoding and number spelling in place. No value changes."},
                kArchiveLimitOption,
                kShardOption},
               validator_options(),
               run_options()}),
          .run = run_validate};
}

}  // namespace casemill::cli
