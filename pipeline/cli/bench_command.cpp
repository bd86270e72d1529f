#include "io/files/spooling.h"
#include "pipeline/answers/solving_stages.h"
#include "pipeline/cli/judging.h"
#include "pipeline/cli/scaling.h"
#include "pipeline/flow/read_only.h"
#include "pipeline/gen/generation.h"
#include "pipeline/judge/input_check.h"
#include "pipeline/report/log.h"
#include "pipeline/report/summary.h"

namespace casemill::cli {
namespace {

using Goal = Task::Goal;

constexpr std::uint64_t kDefaultRepeats = 5;
constexpr std::uint64_t kGeneratedBytes = 64'000'000;

// A solution may rely on the limits, so its data keeps to them.
std::vector<io::TestFile> generate_data(const Settings& settings, const CaseSolver* solver,
                                        const io::ScratchDirectory& scratch) {
  const Arguments& arguments = settings.arguments;
  GenRequest request;
  if (arguments.has("size") || !arguments.has("solution"))
    request = {.files = 1, .bytes = arguments.bytes("size").value_or(kGeneratedBytes)};
  const std::vector<FilePlan> plans = plan_files(*settings.problem, request);
  std::vector<io::TestFile> files = name_files(plans, scratch.path());
  write_inputs(*settings.problem, solver, plans, files, settings.jobs);
  for (io::TestFile& file : files) file.input.name = "generated/" + file.relative_input;
  return files;
}

// With no game there is nothing to solve, and parsing is what is timed.
Stages stages_to_time(const Reading& reading, const CaseSolver* solver) {
  if (solver == nullptr) return read_only(reading);
  Stages stages = stream_answers(reading, *solver, [](std::string_view /*answers*/) {});
  stages.needs.shares_output = false;
  return stages;
}

Timing time_solution(Judge& judge, std::uint64_t repeats) {
  std::vector<double> seconds;
  while (seconds.size() < repeats) {
    const io::Stopwatch stopwatch;
    const Judgement judgement = judge.run({Goal::kDiscard});
    seconds.push_back(stopwatch.seconds());
    expect_no_failure(judgement.table[0]);
  }
  return timing_of(seconds);
}

Severity run_bench(const Arguments& arguments) {
  arguments.require("problem");
  const bool generates = arguments.operands().empty();
  if (arguments.has("size") && !generates)
    throw UsageError("--size is for generated data, so it cannot be used with a PATH");
  const std::uint64_t repeats = arguments.integer("repeats", 1, 1000).value_or(kDefaultRepeats);
  const Settings settings("bench", arguments);
  const Suite suite = suite_from(settings);
  Batch batch(settings, generates ? empty_workload(settings) : find_inputs(settings, arguments.operands()));

  const io::ScratchDirectory scratch;
  const std::unique_ptr<CaseSolver> solver = settings.make_solver();
  if (generates) batch.files() = generate_data(settings, solver.get(), scratch);
  io::spool_streams(batch.files(), scratch);
  const Stages stages = stages_to_time(settings.reading(), solver.get());
  const std::unique_ptr<Judge> judge =
      arguments.has("solution") ? start_judge(batch, suite, solver.get()) : nullptr;

  // The warm-up, which also finds bad inputs and a solution that disagrees.
  if (judge) {
    run_judge(batch, *judge, {solver ? Goal::kCheckAgainstSolver : Goal::kCheckIfAnswered},
              Verdicts::kAsResults);
  } else {
    batch.run(stages, Verdicts::kAsResults);
  }
  Report& report = batch.report();
  if (report.severity() != Severity::kNone) {
    log::error("nothing was timed, because the answers must be right first");
    return batch.finish("passed");
  }

  measure_scaling(batch.files(), stages, settings.jobs, repeats, report);
  report.benchmark.value().only_parses = !solver;
  if (judge) report.benchmark.value().solution = time_solution(*judge, repeats);
  io::print(benchmark_text(report));
  return batch.finish("timed");
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .synopsis = "-p PROBLEM [PATH...]",
      .summary = "Measure throughput and scaling",
      .description =
          "Times the built-in solver on 1, 2, 4, ... up to --jobs threads, beside the time of only reading "
          "the same files. For a problem with no game it times parsing. With no PATH it generates data. With "
          "-s it times a solution too, once the two agree. It leaves no files.",
      .examples = {"casemill bench -p ninja8",
                   "casemill bench -p towers -s mine.cpp data/ --report bench.html"},
      .options = joined({{kProblemOption},
                         solution_options(),
                         {{"repeats", 0, "N", "Timed runs for each number of threads (default 5)."},
                          {"size", 0, "BYTES",
                           "How much data to generate (default 64M; with -s, the files that gen writes)."},
                          kIgnoreExtraOption,
                          kArchiveLimitOption},
                         run_options()}),
      .run = run_bench};
}

}  // namespace casemill::cli
