#include "pipeline/judge/runner.h"

#include <fmt/format.h>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/answers/stored_answer.h"
#include "pipeline/judge/endings.h"

namespace casemill {
namespace {

using Stop = io::RunUsage::Stop;

// Running side by side can slow a program by about this share.
constexpr double kTimingMargin = 0.2;

bool says_out_of_memory(const io::RunResult& result) {
  return std::ranges::any_of(std::array{"std::bad_alloc", "MemoryError", "memory allocation of"},
                             [&](const char* sign) {
                               return result.errors.tail.find(sign) != std::string::npos ||
                                      result.alarm.find(sign) != std::string::npos;
                             });
}

// With more jobs than cores, a program can run out of wall time through no fault of its own.
bool was_starved(const io::RunUsage& usage, double time_limit, int slots) {
  const bool was_working =
      usage.cpu_seconds > time_limit / (4 * slots) || usage.busy_seconds > usage.wall_seconds / 10;
  return usage.stop == Stop::kWallTime && slots > 1 && was_working;
}

}  // namespace

bool SolutionLimits::is_near_time_limit(double seconds) const {
  return seconds >= (1 - kTimingMargin) * cpu_seconds;
}

Runner::Runner(Program program, Settings settings, const io::ScratchDirectory& scratch)
    : settings_(std::move(settings)), scratch_(scratch) {
  const NamedFiles& files = settings_.files;
  settings_.has_fresh_directory |= !files.input.empty() || !files.output.empty();
  if (settings_.has_fresh_directory) program.command = with_absolute_paths(program.command, files);
  template_ = program.run_with();
  template_.route = files.output.empty() ? io::OutputRoute::kRelayed : io::OutputRoute::kOwnFile;
  template_.limits = {limits().cpu_seconds, 2 * limits().cpu_seconds + 1, limits().memory_bytes,
                      limits().output_bytes};
}

Attempt Runner::run(const io::File& input, const io::File& output, Slot& slot) const {
  const double allowed = (1 + kTimingMargin) * limits().cpu_seconds;
  auto [first, usage] = execute(input, output, allowed, slot);
  const bool is_close = usage.stop == Stop::kNone && limits().is_near_time_limit(usage.cpu_seconds) &&
                        usage.cpu_seconds <= allowed;
  if (!is_close && !was_starved(usage, limits().cpu_seconds, slot.most_slots())) return std::move(first);
  input.rewind();
  output.clear();
  Attempt second;
  slot.alone([&] { second = execute(input, output, allowed, slot).first; });
  return second;
}

Attempt Runner::try_once(const io::File& input, const io::File& output, Slot& slot) const {
  return execute(input, output, limits().cpu_seconds, slot).first;
}

std::pair<Attempt, io::RunUsage> Runner::execute(const io::File& input, const io::File& output,
                                                 double cpu_allowed, Slot& slot) const {
  std::optional<RunDirectory> directory;
  if (settings_.has_fresh_directory) directory.emplace(scratch_, settings_.files, input);
  const bool has_own_file = template_.route == io::OutputRoute::kOwnFile;

  io::Run run = template_;
  run.directory = directory ? directory->path() : "";
  run.input = &input;
  run.output = has_own_file ? nullptr : &output;
  run.limits.cpu_seconds = cpu_allowed;
  io::RunResult result = slot.run(run);

  const std::optional<std::uint64_t> own_size = has_own_file ? directory->output_size() : std::nullopt;
  if (own_size > limits().output_bytes) {
    result.stop = Stop::kOutput;
  } else if (own_size) {
    directory->copy_output(output);
  }
  Attempt attempt = pass_verdict(result);
  attempt.has_output = !has_own_file || own_size;
  const bool starts_with_text = !has_own_file && !io::trimmed(result.output.head).empty();
  if (!starts_with_text && is_blank(output))
    attempt.why_blank = explain_blank(directory ? &*directory : nullptr, attempt.has_output);
  return {std::move(attempt), result};
}

Attempt Runner::pass_verdict(const io::RunResult& result) const {
  const std::string exception = describe_exception(result);
  const auto failed = [&](Status verdict, const std::string& description) {
    return Attempt{verdict,
                   exception.empty()
                       ? with_message(description, "; standard error ends: ", result.errors.tail)
                       : description + "; uncaught exception: " + exception,
                   {result.cpu_seconds, result.peak_bytes}};
  };
  const std::uint64_t memory_limit = limits().memory_bytes >> 20;
  if (result.stop == Stop::kOutput)
    return failed(Status::kOutputLimit,
                  fmt::format("its output passed the limit of {} MiB", limits().output_bytes >> 20));
  if (result.peak_bytes > limits().memory_bytes)
    return failed(Status::kMemoryLimit, fmt::format("it used {} MiB, over the limit of {} MiB",
                                                    (result.peak_bytes + (1 << 20) - 1) >> 20, memory_limit));
  if (result.stop == Stop::kCpuTime || result.cpu_seconds > limits().cpu_seconds)
    return failed(Status::kTimeLimit, fmt::format("it {} {} of CPU time, over the limit of {} s",
                                                  result.stop == Stop::kNone ? "took" : "was stopped after",
                                                  io::duration(result.cpu_seconds), limits().cpu_seconds));
  if (result.stop == Stop::kWallTime)
    return failed(Status::kTimeLimit,
                  fmt::format("it was stopped after {} of wall time, having used {} of CPU time",
                              io::duration(result.wall_seconds), io::duration(result.cpu_seconds)));
  if (result.succeeded() && (exception.empty() || !settings_.exception_is_fatal))
    return {.usage = {result.cpu_seconds, result.peak_bytes},
            .exception = exception,
            .left_output_open = result.left_output_open};
  if (says_out_of_memory(result))
    return failed(Status::kMemoryLimit, fmt::format("it ran out of memory under the limit of {} MiB: {}",
                                                    memory_limit, describe_ending(result)));
  return failed(Status::kRuntimeError, describe_ending(result));
}

std::string Runner::explain_blank(const RunDirectory* directory, bool has_output) const {
  const std::string name = io::printable(settings_.files.output);
  const std::string stray = directory != nullptr ? io::printable(directory->stray_file()) : "";
  if (!name.empty()) {
    return (has_output ? fmt::format("the solution left {} empty", name)
                       : "the solution wrote no file " + name) +
           (stray.empty() ? "" : ", but it wrote " + stray);
  }
  return fmt::format(
      "the solution printed nothing{}; if it opens files by name, give --input-file and --output-file",
      stray.empty() ? "" : ", but it wrote " + stray);
}

}  // namespace casemill
