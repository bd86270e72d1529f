#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "io/archive/archive.h"
#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/answers/solving_stages.h"
#include "pipeline/cli/judging.h"
#include "pipeline/cli/package_batch.h"
#include "pipeline/report/log.h"

namespace casemill::cli {
namespace {

// Returns whether answers go to standard output.
bool check_usage(const Arguments& arguments, const std::vector<std::string>& paths) {
  arguments.needs("save-failures", "solution");
  arguments.refuse_together("resume", {"force"});
  arguments.refuse_together("stdout", {"output", "force", "resume", "sync"});
  arguments.refuse_together("float-tolerance", {"stdout", "force", "resume"});
  if (arguments.has("stdout")) return true;
  if (std::ranges::count(paths, "-") == 0) {
    const auto archive = std::ranges::find_if(
        paths, [](const std::string& path) { return io::is_archive(path) && io::is_regular_file(path); });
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

void place_answers(Workload& workload, const std::string& output_directory) {
  for (io::TestFile& file : workload.found.files) {
    if (!file.error.empty()) continue;
    if (!output_directory.empty())
      file.answer.name = file.answer.path = io::join_path(output_directory, file.relative_answer);
    workload.claims.write(file.answer.path, "the answer to " + file.input.name);
  }
}

void warn_of_hidden_answers(const std::vector<io::TestFile>& files) {
  const auto first = std::ranges::find_if(files, &io::TestFile::has_compressed_answer);
  if (first == files.end()) return;
  log::warning(fmt::format(
      "{} with a compressed answer, such as {}, will get a plain one, which is then read in its place",
      io::counted(std::ranges::count_if(files, &io::TestFile::has_compressed_answer), "input"),
      io::printable(first->stored_answer.name)));
}

void remove_abandoned_answers(const std::vector<io::TestFile>& files) {
  std::set<std::string_view> directories;
  for (const io::TestFile& file : files) {
    if (file.error.empty())
      directories.insert(std::string_view(file.answer.path).substr(0, file.answer.path.rfind('/') + 1));
  }
  for (const std::string_view directory : directories) io::remove_abandoned_outputs(std::string(directory));
}

WritePolicy write_policy_from(const Arguments& arguments, const Comparison& comparison = {}) {
  return {arguments.has("force"), arguments.has("resume"), arguments.has("sync"), comparison};
}

Severity solve_packages(const Arguments& arguments) {
  constexpr std::string_view kUsage =
      "give a problem with -p, or your own solution with -s, or name a problem package";
  const Settings settings("solve", arguments);
  Workload workload = find_package_tests(settings, kUsage);
  for (const std::string_view name :
       {"stdout", "answer-ext", "float-tolerance", "ignore-extra", "input-file", "output-file",
        "compile-flags", "interactor", "split", "trace-budget", "save-failures"}) {
    if (arguments.has(name))
      throw UsageError(fmt::format("--{} needs -p or -s: a package says for itself how it is solved", name));
  }
  arguments.refuse_together("resume", {"force"});
  if (!arguments.has("output")) fail_packed_packages(workload, "answers");
  claim_inputs(workload);
  place_answers(workload, arguments.text("output"));
  Batch batch(settings, std::move(workload));
  remove_abandoned_answers(batch.files());
  const WritePolicy policy = write_policy_from(arguments);
  run_on_packages(batch, [&](const package::TestWork& work, Slot& slot) {
    return package::solve_tests(work, policy, slot);
  });
  return batch.finish("solved");
}

Severity run_solve(const Arguments& arguments) {
  if (!arguments.has("problem") && !arguments.has("solution")) return solve_packages(arguments);
  const std::vector<std::string> paths =
      arguments.operands().empty() ? std::vector<std::string>{"-"} : arguments.operands();
  const bool prints = check_usage(arguments, paths);
  const Settings settings("solve", arguments);
  const Suite suite = suite_from(settings);
  const WritePolicy policy = write_policy_from(arguments, suite.settings[0].rules.checker.comparison);
  if (!arguments.has("solution")) expect_game(*settings.problem, "; give your own solution with -s");
  Workload workload = find_inputs(settings, paths);
  if (!prints) place_answers(workload, arguments.text("output"));
  Batch batch(settings, std::move(workload));
  if (!prints) remove_abandoned_answers(batch.files());
  if (!prints && !arguments.has("output")) warn_of_hidden_answers(batch.files());

  const std::unique_ptr<CaseSolver> solver = settings.make_solver();
  if (arguments.has("solution")) {
    run_judge(batch, *start_judge(batch, suite, solver.get()),
              {prints ? Task::Goal::kPrint : Task::Goal::kWrite, policy}, Verdicts::kAsErrors);
  } else {
    batch.run(prints ? stream_answers(settings.reading(), *solver, io::print)
                     : write_answers(settings.reading(), *solver, policy));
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
              "existing answer that differs is kept and reported. With no PATH, or \"-\", it reads standard "
              "input and writes standard output. With neither -p nor -s, each problem package under PATH "
              "gets its missing answers from its own main solution.",
          .examples = {"casemill solve -p ninja8 data/", "echo 1 2 2 3 | casemill solve -p ninja8",
                       "casemill solve -s model.cpp tests.zip -o answers/", "casemill solve archive/"},
          .options =
              joined({{kProblemOption},
                      solution_options(),
                      case_options(),
                      {kInteractorOption,
                       {"output", 'o', "DIR", "Write the answers under DIR."},
                       {"stdout", 0, "", "Print all answers in order, and write no files."},
                       {"answer-ext", 0, "EXT", "Name the answer to X.in X.EXT."},
                       {"float-tolerance", 0, "E", "An existing answer agrees if its numbers are within E."},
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
