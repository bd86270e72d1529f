#include "pipeline/cli/batch.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "io/base/machine.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/suite/judge_names.h"
#include "io/suite/sharding.h"
#include "pipeline/problem/catalogue.h"
#include "pipeline/report/log.h"
#include "pipeline/report/progress_bar.h"
#include "pipeline/report/summary.h"

namespace casemill::cli {
namespace {

constexpr std::uint64_t kMostJobs = 1024;
constexpr std::string_view kShardPlaceholder = "{shard}";

void announce_failure(const FileResult& result, const Failure& failure, Batch::Verdicts verdicts) {
  const std::string name = io::printable(result.input);
  const bool is_verdict = result.has_verdict() && &failure == result.failures.data();
  const std::string which_case = failure.case_number > 0 ? fmt::format("case {}", failure.case_number) : "-";
  if (is_verdict && verdicts == Batch::Verdicts::kAsResults) {
    try {
      log::print_result(
          fmt::format("{}\t{}\t{}\t{}\n", name, name_of(result.status), which_case, failure.message));
    } catch (const io::Error& error) {
      log::error(error.what());
      throw;
    }
  } else if (is_verdict && result.status != Status::kWrongAnswer) {
    log::error(name, fmt::format("{}{}: {}", name_of(result.status),
                                 failure.case_number > 0 ? " in " + which_case : "", failure.message));
  } else if (!failure.position && !is_verdict && failure.message.find(name) != std::string::npos) {
    log::error(failure.message);
  } else {
    log::error(place_of(result, failure), failure.message);
  }
}

std::string detail_line(const FileResult& result) {
  std::string line = fmt::format("{}: {}, {}, {}, {}", io::printable(result.input),
                                 io::lower_case(name_of(result.status)), io::counted(result.cases, "case"),
                                 io::byte_size(result.bytes), io::duration(result.seconds));
  if (result.usage)
    line += fmt::format(", CPU {}, peak memory {:.1f} MiB", io::duration(result.usage->cpu_seconds),
                        static_cast<double>(result.usage->peak_bytes) / (1 << 20));
  if (result.has_verdict()) line += ": " + result.failures[0].message;
  return line;
}

}  // namespace

void announce(const FileResult& result, Batch::Verdicts verdicts) {
  if (result.has_failed()) io::halt_if_dying();
  for (const std::string& note : result.notes) log::info(io::printable(result.input) + ": " + note);
  for (const Failure& failure : result.failures) announce_failure(result, failure, verdicts);
  if (log::wants_details()) log::detail(detail_line(result));
}

Batch::Batch(std::string_view command, const Arguments& arguments)
    : arguments_(arguments), kernel_(chosen_kernel()) {
  arguments.refuse_together("quiet", {"verbose"});
  log::set_verbosity(arguments.has("quiet")     ? log::Verbosity::kQuiet
                     : arguments.has("verbose") ? log::Verbosity::kVerbose
                                                : log::Verbosity::kNormal);
  const auto jobs = arguments.integer("jobs", 1, kMostJobs);
  report_ = {.command = std::string(command),
             .jobs = jobs ? static_cast<int>(*jobs) : io::usable_cores(),
             .kernel = std::string(kernel_.name)};
  if (arguments.has("shard"))
    report_.shard =
        io::parse_shard(arguments.text("shard"), [](const char* name) { return std::getenv(name); });
  if (arguments.has("report")) expect_report_path(arguments.text("report"));
  if (arguments.has("problem"))
    report_.problem = problem_.emplace(load_problem(arguments.text("problem"))).name;

  if (is_problem_path(arguments.text("problem"))) claims_.read(arguments.text("problem"), "the problem file");
  for (const std::string_view program : {"solution", "checker", "output-validator"}) {
    if (arguments.has(program)) claims_.read(arguments.text(program), fmt::format("the {}", program));
  }
}

Reading Batch::reading() const {
  return {problem_ ? &problem_->layout : nullptr, &kernel_, arguments_.has("ignore-extra")};
}

void Batch::find_inputs(const std::vector<std::string>& paths) {
  if (paths.empty()) throw UsageError("name at least one file, directory or archive");
  std::string extension = arguments_.text("answer-ext");
  if (extension.starts_with('.')) extension.erase(0, 1);
  if (arguments_.has("answer-ext") && (extension.empty() || extension.find('/') != std::string::npos)) {
    throw UsageError("--answer-ext must be an extension such as \"out\", got " +
                     io::quote(arguments_.text("answer-ext")));
  }
  found_ = io::find_tests(paths,
                          {extension, arguments_.integer("archive-limit", 1, UINT32_MAX).value_or(0) << 20});
  if (arguments_.has("save-failures")) set_failures_apart(arguments_.text("save-failures"));
  if (found_.files.empty()) {
    for (const std::string& note : found_.notes) log::info(note);
    throw io::Error(io::printable(
        fmt::format("no inputs found in {}: looked for {}", fmt::join(paths, ", "), io::kInputConventions)));
  }
  for (const io::TestFile& file : found_.files) claims_.read(file.status, "the input " + file.input.name);
  if (!found_.extracted) return;
  for (const std::string& path : paths) claims_.read(path, "the input " + path);
}

// Cases saved by an earlier run are not inputs of this one, and a case is never saved beside its input.
void Batch::set_failures_apart(const std::string& directory) {
  if (!io::status_of(directory)) return;
  const std::string real_directory = io::join_path(io::real_path(directory), "");
  io::PathIdentities identities;
  std::erase_if(found_.files, [&](const io::TestFile& file) {
    if (!file.error.empty() || file.in_archive) return false;
    const std::string place = identities.of(file.input.path);
    if (place == real_directory + file.relative_input)
      throw UsageError("--save-failures needs a directory apart from the data");
    return place.starts_with(real_directory) && file.relative_input.find("-case") != std::string::npos;
  });
}

std::string Batch::output_path(std::string_view option) const {
  std::string path = arguments_.text(option);
  for (std::size_t at = 0; report_.shard && (at = path.find(kShardPlaceholder)) != std::string::npos;) {
    path.replace(at, kShardPlaceholder.size(), std::to_string(report_.shard->index));
  }
  return path;
}

void Batch::start() {
  if (arguments_.has("report") || arguments_.has("log-file")) {
    for (const io::TestFile& file : found_.files)
      claims_.read(file.stored_answer.path, "the answer to " + file.input.name);
  }
  if (arguments_.has("report")) claims_.write(output_path("report"), "the report");
  if (arguments_.has("log-file")) {
    claims_.write(output_path("log-file"), "the log");
    log::open_file(output_path("log-file"));
  }
  claims_ = {};

  for (const std::string& note : found_.notes) log::info(note);
  if (!report_.shard) return;
  io::keep_share(found_.files, *report_.shard);
  if (arguments_.text("shard") == "auto" && report_.shard->count > 1 && arguments_.has("report") &&
      output_path("report") == arguments_.text("report")) {
    log::warning("every shard writes the same report; put {shard} in its name to keep them apart");
  }
}

void Batch::run(const Stages& stages, Verdicts verdicts) {
  std::uint64_t total_bytes = 0;
  bool uses_terminal = stages.needs.shares_output && ::isatty(STDOUT_FILENO) == 1;
  for (const io::TestFile& file : found_.files) {
    total_bytes += file.size();
    if (!file.is_standard_input || ::isatty(STDIN_FILENO) != 1) continue;
    log::info("reading standard input; end it with Ctrl-D");
    uses_terminal = true;
  }
  std::atomic<std::uint64_t> bytes_done = 0;
  std::optional<ProgressBar> progress;
  if (!uses_terminal) progress.emplace(bytes_done, total_bytes);

  FlowResult result = run_flow(found_.files, stages,
                               {.jobs = jobs(),
                                .on_result = [&](const FileResult& file) { announce(file, verdicts); },
                                .bytes_done = &bytes_done});
  report_.files = std::move(result.files);
  report_.stages = std::move(result.stages);
  report_.seconds = stopwatch_.seconds();
}

Severity Batch::finish(std::string_view participle) {
  log::lines(slowest_runs_text(report_));
  if (arguments_.has("stats")) {
    // Asked for by name, so shown even with -q.
    log::set_verbosity(log::Verbosity::kNormal);
    log::lines(statistics_text(report_));
  }
  if (arguments_.has("quiet")) log::set_verbosity(log::Verbosity::kQuiet);
  log::info(closing_summary(report_, participle));
  if (arguments_.has("report")) write_report(report_, output_path("report"));
  log::close_file();
  return report_.severity();
}

}  // namespace casemill::cli
