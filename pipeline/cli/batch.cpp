#include "pipeline/cli/batch.h"

#include <unistd.h>

#include "pipeline/report/log.h"
#include "pipeline/report/progress_bar.h"
#include "pipeline/report/summary.h"

namespace casemill::cli {

Batch::Batch(const Settings& settings, Workload workload)
    : settings_(settings),
      found_(std::move(workload.found)),
      packages_(std::move(workload.packages)),
      report_{.command = std::string(settings.command),
              .problem = settings.problem ? settings.problem->name : "",
              .jobs = settings.jobs,
              .kernel = std::string(settings.kernel.name),
              .shard = settings.shard,
              .solution = settings.arguments.text("solution")} {
  const Arguments& arguments = settings.arguments;
  io::PathClaims& claims = workload.claims;
  if (arguments.has("report") || arguments.has("log-file") || arguments.has("save-failures")) {
    for (const io::TestFile& file : files())
      claims.read(file.stored_answer.path, "the answer to " + file.input.name);
  }
  if (arguments.has("report")) claims.write(settings.output_path("report"), "the report");
  if (arguments.has("log-file")) {
    claims.write(settings.output_path("log-file"), "the log");
    log::open_file(settings.output_path("log-file"));
  }
  if (arguments.has("save-failures"))
    saved_.emplace(arguments.text("save-failures"), files(), std::move(claims));
  for (const std::string& note : found_.notes) log::info(note);
  if (report_.shard) take_share();
}

void Batch::take_share() {
  const Arguments& arguments = settings_.arguments;
  if (!report_.shard->warning.empty()) log::warning(report_.shard->warning);
  io::keep_share(files(), *report_.shard);
  if (arguments.text("shard") == "auto" && report_.shard->count > 1 && arguments.has("report") &&
      settings_.output_path("report") == arguments.text("report")) {
    log::warning("every shard writes the same report; put {shard} in its name to keep them apart");
  }
}

void Batch::run(const std::function<FlowResult(const Progress&)>& work, Verdicts verdicts,
                bool prints_answers) {
  std::uint64_t total_bytes = 0;
  bool uses_terminal = prints_answers && ::isatty(STDOUT_FILENO) == 1;
  for (const io::TestFile& file : files()) {
    total_bytes += file.size();
    if (!file.is_standard_input || ::isatty(STDIN_FILENO) != 1) continue;
    log::info("reading standard input; end it with Ctrl-D");
    uses_terminal = true;
  }
  std::atomic<std::uint64_t> bytes_done = 0;
  std::optional<ProgressBar> bar;
  if (!uses_terminal) bar.emplace(bytes_done, total_bytes);

  Announcer announcer(verdicts);
  FlowResult result = work({[&](FileResult& file) { announcer.announce(file); }, &bytes_done});
  announcer.finish();
  report_.files = std::move(result.files);
  report_.stages = std::move(result.stages);
  report_.seconds = settings_.since_start.seconds();
}

void Batch::run(const Stages& stages, Verdicts verdicts) {
  run(
      [&](const Progress& progress) {
        return run_flow(files(), stages, {.jobs = settings_.jobs, .progress = progress});
      },
      verdicts, stages.needs.shares_output);
}

Severity Batch::finish(std::string_view participle) {
  return finish_with(closing_summary(report_, participle));
}

Severity Batch::finish_with(std::string_view summary) {
  log::lines(slowest_runs_text(report_));
  if (settings_.arguments.has("stats")) log::requested_lines(statistics_text(report_));
  log::info(summary);
  if (settings_.arguments.has("report")) write_report(report_, settings_.output_path("report"));
  log::close_file();
  return report_.severity();
}

}  // namespace casemill::cli
