#include "pipeline/judge/harness.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/wording.h"
#include "pipeline/judge/program.h"

namespace casemill {
namespace {

using Stop = io::RunUsage::Stop;

// Running side by side can slow a program by about this share.
constexpr double kTimingMargin = 0.2;
constexpr std::size_t kLongestJudgeMessage = 1 << 16;

bool says_out_of_memory(const io::RunResult& result) {
  return std::ranges::any_of(
      std::array{"std::bad_alloc", "MemoryError", "memory allocation of"},
      [&](const char* sign) { return result.error_tail.find(sign) != std::string::npos; });
}

std::string with_message(std::string text, std::string_view lead, std::string_view message) {
  const std::string words = last_words(message);
  return words.empty() ? std::move(text) : fmt::format("{}{}{}", text, lead, words);
}

bool exited_with(const io::RunResult& result, std::initializer_list<int> codes) {
  return result.stop == Stop::kNone && result.signal == 0 && std::ranges::count(codes, result.exit_code) > 0;
}

io::CommandLine with_paths(io::CommandLine command, std::initializer_list<std::string> paths) {
  std::ranges::transform(paths, std::back_inserter(command), as_argument);
  return command;
}

void discard(std::string_view /*output*/) {}

}  // namespace

Harness::Harness(SolutionSettings settings, int jobs) : settings_(std::move(settings)), runner_(jobs) {
  if (!settings_.solution.empty())
    solution_ = prepare_program(settings_.solution, settings_.memory_bytes, scratch_, runner_);
  if (settings_.has_own_judge())
    judge_ =
        prepare_program(settings_.checker + settings_.validator, kToolLimits.memory_bytes, scratch_, runner_);
}

bool Harness::is_near_time_limit(double cpu_seconds) const {
  return cpu_seconds >= (1 - kTimingMargin) * settings_.time_limit;
}

SolutionRun Harness::run_for_verdict(const std::string& input, const Stager& stager) {
  const double allowed = (1 + kTimingMargin) * settings_.time_limit;
  io::RunResult result;
  SolutionRun first = run(input, allowed, Runner::Company::kSideBySide, stager, result);
  const bool is_close =
      result.stop == Stop::kNone && is_near_time_limit(result.cpu_seconds) && result.cpu_seconds <= allowed;
  // With more jobs than cores, a program can run out of wall time through no fault of its own.
  const bool was_starved = result.stop == Stop::kWallTime && jobs() > 1 &&
                           result.cpu_seconds > settings_.time_limit / (4 * jobs());
  if (!is_close && !was_starved) return first;
  return run(input, allowed, Runner::Company::kAlone, stager, result);
}

SolutionRun Harness::run_once(const std::string& input) {
  io::RunResult result;
  return run(input, settings_.time_limit, Runner::Company::kSideBySide, nullptr, result);
}

// The output passes through a pipe, so that a full disk is our error and cannot go unnoticed.
SolutionRun Harness::run(const std::string& input, double cpu_allowed, Runner::Company company,
                         const Stager& stager, io::RunResult& result) {
  SolutionRun run{io::ScratchPath(scratch_), stager ? stager() : nullptr};
  io::File output = run.staged ? io::File() : io::File::create(run.output.path());
  const io::RunLimits limits{cpu_allowed, 2 * settings_.time_limit + 1, settings_.memory_bytes,
                             settings_.output_bytes};
  result = runner_.run(
      solution_, io::File::open(input), limits,
      [&](std::string_view bytes) { run.staged ? run.staged->append(bytes) : output.write(bytes); }, company);
  if (!run.staged) output.close();
  pass_verdict(result, run);
  return run;
}

void Harness::pass_verdict(const io::RunResult& result, SolutionRun& run) const {
  run.usage = {result.cpu_seconds, result.peak_bytes};
  const std::uint64_t memory_limit = settings_.memory_bytes >> 20;
  if (result.stop == Stop::kOutput) {
    run.verdict = Status::kOutputLimit;
    run.description = fmt::format("its output passed the limit of {} MiB", settings_.output_bytes >> 20);
  } else if (result.peak_bytes > settings_.memory_bytes) {
    run.verdict = Status::kMemoryLimit;
    run.description = fmt::format("it used {} MiB, over the limit of {} MiB",
                                  (result.peak_bytes + (1 << 20) - 1) >> 20, memory_limit);
  } else if (result.stop == Stop::kCpuTime || result.cpu_seconds > settings_.time_limit) {
    run.verdict = Status::kTimeLimit;
    run.description = fmt::format("it {} {} of CPU time, over the limit of {} s",
                                  result.stop == Stop::kNone ? "took" : "was stopped after",
                                  io::duration(result.cpu_seconds), settings_.time_limit);
  } else if (result.stop == Stop::kWallTime) {
    run.verdict = Status::kTimeLimit;
    run.description = fmt::format("it was stopped after {} of wall time, having used {} of CPU time",
                                  io::duration(result.wall_seconds), io::duration(result.cpu_seconds));
  } else if (!result.succeeded()) {
    run.verdict = says_out_of_memory(result) ? Status::kMemoryLimit : Status::kRuntimeError;
    run.description = describe_ending(result);
    if (run.verdict == Status::kMemoryLimit)
      run.description =
          fmt::format("it ran out of memory under the limit of {} MiB: {}", memory_limit, run.description);
  }
  if (run.verdict != Status::kOk)
    run.description = with_message(run.description, "; standard error ends: ", result.error_tail);
}

std::optional<Rejection> Harness::judge(const std::string& input, const std::string& output,
                                        const std::string& answer) {
  if (!settings_.checker.empty()) return ask_checker(input, output, answer);
  if (!settings_.validator.empty()) return ask_validator(input, output, answer);
  const auto mismatch = compare_outputs(io::File::open(answer), io::File::open(output), settings_.comparison);
  if (!mismatch) return {};
  return Rejection{mismatch->description, mismatch};
}

std::optional<Rejection> Harness::ask_checker(const std::string& input, const std::string& output,
                                              const std::string& answer) {
  constexpr int kPoints = 7;
  const io::RunResult result = runner_.run(with_paths(judge_, {input, output, answer}),
                                           io::File::open("/dev/null"), kToolLimits, discard);
  if (result.succeeded()) return {};
  if (exited_with(result, {1, 2, 4, 8}))
    return Rejection{with_message("the checker rejects it", ": ", result.error_tail)};
  if (exited_with(result, {kPoints}))
    return Rejection{with_message("the checker gives it points, not acceptance", ": ", result.error_tail)};
  throw io::Error(
      with_message(fmt::format("the checker failed ({})", describe_ending(result)), ": ", result.error_tail));
}

std::optional<Rejection> Harness::ask_validator(const std::string& input, const std::string& output,
                                                const std::string& answer) {
  constexpr int kAccepted = 42;
  constexpr int kRejected = 43;
  const io::ScratchPath feedback(scratch_);
  io::make_directories(feedback.path());
  const io::RunResult result = runner_.run(with_paths(judge_, {input, answer, feedback.path() + '/'}),
                                           io::File::open(output), kToolLimits, discard);
  if (exited_with(result, {kAccepted})) return {};
  const std::string message_path = feedback.path() + "/judgemessage.txt";
  const std::string message =
      io::status_of(message_path) ? io::read_start(message_path, kLongestJudgeMessage) : result.error_tail;
  if (exited_with(result, {kRejected}))
    return Rejection{with_message("the output validator rejects it", ": ", message)};
  throw io::Error(with_message(
      fmt::format("the output validator failed ({}, where 42 or 43 is due)", describe_ending(result)), ": ",
      message));
}

}  // namespace casemill
