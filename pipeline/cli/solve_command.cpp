#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/suite/archive.h"
#include "pipeline/answers/solving_stages.h"
#include "pipeline/cli/batch.h"
#include "pipeline/judge/solution_stages.h"

namespace casemill::cli {
namespace {

// Returns whether answers go to standard output.
bool check_usage(const Arguments& arguments, const std::vector<std::string>& paths) {
  if (!arguments.has("problem") && !arguments.has("solution"))
    throw UsageError("give a problem with -p, or your own solution with -s");
  arguments.needs("save-failures", "solution");
  arguments.refuse_together("resume", {"force"});
  arguments.refuse_together("stdout", {"output", "force", "resume", "sync"});
  if (arguments.has("stdout")) return true;
  if (std::ranges::count(paths, "-") == 0) {
    const auto archive = std::ranges::find_if(paths, [](const std::string& path) {
      return io::is_archive_name(path) && std::filesystem::is_regular_file(path);
    });
    if (archive != paths.end() && !arguments.has("output"))
      throw UsageError(fmt::format("answers cannot be written into the archive {}; give -o DIR or --stdout",
                                   io::printable(*archive)));
    return false;
  }
  if (paths.size() > 1)
    throw UsageError("standard input can be solved beside other inputs only with --stdout");
  for (const std::string_view name : {"output", "resume", "sync"}) {
    if (arguments.has(name))
      throw UsageError(
          fmt::format("--{} needs a PATH: the answers to standard input go to standard output", name));
  }
  return true;
}

void place_answers(Batch& batch, const std::string& output_directory) {
  for (io::TestFile& file : batch.files()) {
    if (!file.error.empty()) continue;
    if (!output_directory.empty())
      file.answer.name = file.answer.path = io::join_path(output_directory, file.relative_answer);
    batch.claims().write(file.answer.path, "the answer to " + file.input.name);
  }
}

void clear_litter(const std::vector<io::TestFile>& files) {
  std::set<std::string_view> directories;
  for (const io::TestFile& file : files) {
    if (file.error.empty())
      directories.insert(std::string_view(file.answer.path).substr(0, file.answer.path.rfind('/') + 1));
  }
  for (const std::string_view directory : directories) io::remove_abandoned_outputs(std::string(directory));
}

Severity run_solve(const Arguments& arguments) {
  const std::vector<std::string> paths =
      arguments.operands().empty() ? std::vector<std::string>{"-"} : arguments.operands();
  const bool prints = check_usage(arguments, paths);
  const SolutionSettings settings = solution_settings(arguments);
  const WritePolicy policy{.replaces = arguments.has("force"),
                           .resumes = arguments.has("resume"),
                           .durable = arguments.has("sync")};

  Batch batch("solve", arguments);
  if (settings.solution.empty()) expect_game(*batch.problem(), "; give your own solution with -s");
  batch.find_inputs(paths);
  if (!prints) place_answers(batch, arguments.text("output"));
  batch.start();
  if (!prints) clear_litter(batch.files());

  if (settings.solution.empty()) {
    const GameSolver solver(*batch.problem());
    batch.run(prints ? stream_answers(batch.reading(), solver, io::print)
                     : write_answers(batch.reading(), solver, policy));
  } else {
    Harness harness(settings, batch.jobs());
    spool_streams(batch.files(), harness.scratch());
    batch.report().time_limit = settings.time_limit;
    batch.run(run_solution(harness, {.goal = prints ? SolutionTask::Goal::kPrint : SolutionTask::Goal::kWrite,
                                     .reading = batch.reading(),
                                     .policy = policy,
                                     .splits = arguments.has("split"),
                                     .failures_directory = arguments.text("save-failures")}));
  }
  return batch.finish("solved");
}

}  // namespace

Command solve_command() {
  return {.name = "solve",
          .synopsis = "[-p PROBLEM] [-s COMMAND] [PATH...]",
          .summary = "Write expected outputs",
          .description =
              "Answers every input under each PATH, and writes each answer where its judge expects it. An "
              "existing answer that "
              "differs is kept and reported. With no PATH, or \"-\", it reads standard input and writes "
              "standard output.",
          .examples = {"casemill solve -p ninja8 data/", "echo 1 2 2 3 | casemill solve -p ninja8",
                       "casemill solve -s model.cpp tests.zip -o answers/"},
          .options = joined({{kProblemOption},
                             solution_options(),
                             {kSplitOption,
                              kSaveFailuresOption,
                              {"output", 'o', "DIR", "Write the answers under DIR."},
                              {"stdout", 0, "", "Print all answers in order, and write no files."},
                              {"answer-ext", 0, "EXT", "Name the answer to X.in X.EXT."},
                              {"force", 'f', "", "Replace any answer whose bytes differ."},
                              {"resume", 0, "", "Skip the inputs that have an answer, unchecked."},
                              {"sync", 0, "", "Flush each answer to disk before reporting success."},
                              kIgnoreExtraOption,
                              kArchiveLimitOption,
                              kShardOption},
                             run_options()}),
          .run = run_solve};
}

}  // namespace casemill::cli
