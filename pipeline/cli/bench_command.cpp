#include "pipeline/answers/solving_stages.h"
#include "pipeline/cli/batch.h"
#include "pipeline/cli/scaling.h"
#include "pipeline/gen/generation.h"
#include "pipeline/judge/solution_stages.h"
#include "pipeline/report/log.h"
#include "pipeline/report/summary.h"

namespace casemill::cli {
namespace {

using Goal = SolutionTask::Goal;

constexpr std::uint64_t kDefaultRepeats = 5;
constexpr std::uint64_t kGeneratedBytes = 64'000'000;

// A solution may rely on the limits, so its data keeps to them.
void generate_data(Batch& batch, const Arguments& arguments, const GameSolver& solver,
                   const io::ScratchDirectory& scratch) {
  GenRequest request;
  if (arguments.has("size") || !arguments.has("solution"))
    request = {.files = 1, .bytes = arguments.bytes("size").value_or(kGeneratedBytes)};
  const std::vector<FilePlan> plans = plan_files(*batch.problem(), request);
  batch.files() = name_files(plans, scratch.path());
  write_inputs(*batch.problem(), &solver, plans, batch.files(), batch.jobs());
  for (io::TestFile& file : batch.files()) file.input.name = "generated/" + file.relative_input;
}

Timing time_solution(Batch& batch, Harness& harness, std::uint64_t repeats) {
  const Stages stages = run_solution(harness, {.goal = Goal::kDiscard});
  std::vector<double> seconds;
  while (seconds.size() < repeats) {
    const io::Stopwatch stopwatch;
    const FlowResult run = run_flow(batch.files(), stages, {.jobs = batch.jobs()});
    seconds.push_back(stopwatch.seconds());
    expect_no_failure(run.files);
  }
  return timing_of(seconds);
}

Severity run_bench(const Arguments& arguments) {
  std::ignore = arguments.required("problem");
  if (arguments.has("size") && !arguments.operands().empty())
    throw UsageError("--size is for generated data, so it cannot be used with a PATH");
  const std::uint64_t repeats = arguments.integer("repeats", 1, 1000).value_or(kDefaultRepeats);
  const SolutionSettings settings = solution_settings(arguments);
  Batch batch("bench", arguments);
  expect_game(*batch.problem());
  if (!arguments.operands().empty()) batch.find_inputs(arguments.operands());
  batch.start();

  Harness harness(settings, batch.jobs());
  const GameSolver solver(*batch.problem());
  if (arguments.operands().empty()) generate_data(batch, arguments, solver, harness.scratch());
  spool_streams(batch.files(), harness.scratch());

  // The warm-up, which also finds bad inputs and a solution that disagrees.
  batch.run(
      settings.solution.empty()
          ? stream_answers(batch.reading(), solver, [](std::string_view /*answers*/) {})
          : run_solution(harness,
                         {.goal = Goal::kCheckAgainstSolver, .reading = batch.reading(), .solver = &solver}),
      Batch::Verdicts::kAsResults);
  Report& report = batch.report();
  if (report.severity() != Severity::kNone) {
    log::error("nothing was timed, because the answers must be right first");
    return batch.finish("passed");
  }

  measure_scaling(batch.files(), batch.reading(), solver, batch.jobs(), repeats, report);
  if (!settings.solution.empty()) report.benchmark.value().solution = time_solution(batch, harness, repeats);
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
          "the same files. "
          "With no PATH it generates data. With -s it times a solution too, once the two agree. It leaves no "
          "files.",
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
