#include "pipeline/programs/endings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/base/ascii.h"
#include "io/base/numbers.h"
#include "io/base/quoting.h"

namespace casemill {
namespace {

constexpr std::size_t kLongestMessage = 300;
constexpr std::string_view kTraceback = "Traceback (most recent call last):";
constexpr std::array kExceptionSigns{
    "Exception ignored in thread started by",    // Python's _thread.
    "Exception ignored in atexit callback",      // Where Python templates flush their output.
    "Task exception was never retrieved",        // Python's asyncio.
    "Exception in thread \"",                    // Java.
    "thrown from the UncaughtExceptionHandler",  // Java, out of memory.
    " panicked at ",                             // Rust.
    "terminate called "};                        // C++.
// UBSan's reports start with a position, and the other sanitizers name themselves.
constexpr std::array kSanitizerSigns{": runtime error: ", "Sanitizer: "};

// What C's assert prints, and what a shell prints when its child crashes. "Aborted" alone is too common a
// word, so its signs include what follows it.
constexpr std::array kCrashSigns{
    ": Assertion `",       "Segmentation fault", "Floating point exception", "Bus error",
    "Illegal instruction", "Aborted    ",        "Aborted (core dumped)",    "Aborted\n"};

// Python and compilers point at a column with these, which means nothing once lines are joined.
bool is_underline(std::string_view line) { return line.find_first_not_of("^~ ") == std::string_view::npos; }

std::string on_one_line(std::span<const std::string_view> lines) {
  std::string text = fmt::to_string(fmt::join(lines, " | "));
  std::ranges::replace(text, '\t', ' ');
  return text;
}

std::string describe_exit(const io::RunUsage& usage) {
  using Stop = io::RunUsage::Stop;
  switch (usage.stop) {
    case Stop::kCpuTime:
    case Stop::kWallTime: return "out of time";
    case Stop::kMemory: return "out of memory";
    case Stop::kOutput: return "too much output";
    case Stop::kDisk: return fmt::format("over the sandbox's limit on disk space; {}", io::kWayOutOfSandbox);
    case Stop::kProcesses:
      return fmt::format("over the sandbox's limit of {} processes or {} threads; see --no-sandbox",
                         io::kMaxProcesses, io::kMaxThreads);
    case Stop::kOnRequest: return "stopped";
    case Stop::kNone: break;
  }
  if (usage.signal == 0) return fmt::format("exit status {}", usage.exit_code);
  const char* const name = ::sigabbrev_np(usage.signal);
  return name == nullptr ? fmt::format("killed by signal {}", usage.signal)
                         : fmt::format("killed by signal {}, SIG{} ({})", usage.signal, name,
                                       ::sigdescr_np(usage.signal));
}

}  // namespace

std::string describe_ending(const io::RunUsage& usage) {
  return describe_exit(usage) +
         (usage.refusal == io::Refusal::kNone ? "" : "; " + describe_refusal(usage.refusal));
}

std::string describe_refusal(io::Refusal refusal) {
  switch (refusal) {
    case io::Refusal::kNone: break;
    case io::Refusal::kSuspected:
      return fmt::format("the sandbox may have refused it something ({})", io::kWayOutOfSandbox);
    case io::Refusal::kSignal:
      return "the sandbox refused to let it signal another process (see --no-sandbox)";
    case io::Refusal::kWrite:
      return fmt::format("the sandbox refused to let it write outside its own directory ({})",
                         io::kWayOutOfSandbox);
    case io::Refusal::kNetwork: return "the sandbox refused to let it use the network (see --no-sandbox)";
  }
  return "";
}

bool has_failed_by_refusal(const io::RunUsage& usage, std::string_view message) {
  const bool has_thrown = message.find("PermissionError") != std::string_view::npos ||
                          message.find("Exception") != std::string_view::npos;
  return !exited_with(usage, {0, kKattisAccepts, kKattisRejects}) &&
         (may_spoil_output(usage.refusal) || (usage.refusal != io::Refusal::kNone && has_thrown));
}

bool exited_with(const io::RunUsage& usage, std::initializer_list<int> statuses) {
  return usage.has_exited() && std::ranges::count(statuses, usage.exit_code) > 0;
}

std::string_view message_of(const io::RunResult& result) {
  return io::trimmed(result.errors.tail).empty() ? result.output.tail : result.errors.tail;
}

std::optional<double> leading_number(std::string_view text, std::string_view closing) {
  const std::optional<double> number = io::take_number<double>(text);
  const bool is_closed = text.empty() || closing.find(text[0]) != std::string_view::npos;
  return number && is_closed && std::isfinite(*number) ? number : std::nullopt;
}

std::vector<std::string_view> lines_of(std::string_view message) {
  std::vector<std::string_view> lines;
  while (!message.empty()) {
    const std::string_view line = message.substr(0, message.find_first_of("\r\n"));
    if (!io::trimmed(line).empty()) lines.push_back(io::trimmed(line));
    message.remove_prefix(std::min(line.size() + 1, message.size()));
  }
  return lines;
}

std::string message_tail(std::string_view message) {
  std::vector<std::string_view> lines = lines_of(message);
  std::erase_if(lines, is_underline);
  std::span<const std::string_view> kept = lines;
  for (std::size_t count = 1, size = 0; count <= lines.size(); ++count) {
    size += lines[lines.size() - count].size();
    if (size <= kLongestMessage || count == 1) kept = std::span(lines).last(count);
  }
  const std::string text = on_one_line(kept);
  if (kept.size() == 1 && text.size() > kLongestMessage)
    return "..." + io::printable(text.substr(text.size() - kLongestMessage));
  return (kept.size() < lines.size() ? "... " : "") + io::printable(text);
}

std::string with_message(std::string text, std::string_view lead, std::string_view message) {
  const std::string words = message_tail(message);
  return words.empty() ? std::move(text) : fmt::format("{}{}{}", text, lead, words);
}

std::vector<std::string> exception_signs(bool is_python, bool may_be_a_shell) {
  // For Python itself, only a traceback after a thread's name.
  std::vector signs{is_python ? fmt::format(":\n{}", kTraceback) : std::string(kTraceback)};
  signs.insert(signs.end(), kExceptionSigns.begin(), kExceptionSigns.end());
  signs.insert(signs.end(), kSanitizerSigns.begin(), kSanitizerSigns.end());
  if (may_be_a_shell) signs.insert(signs.end(), kCrashSigns.begin(), kCrashSigns.end());
  return signs;
}

bool has_died_of_exception(const io::RunResult& result) {
  return !result.succeeded() &&
         (result.errors.tail.find(kTraceback) != std::string::npos || !describe_exception(result).empty());
}

bool has_sanitizer_report(const io::RunResult& result) {
  return std::ranges::any_of(
      kSanitizerSigns, [&](const char* sign) { return result.error_report.find(sign) != std::string::npos; });
}

std::string describe_exception(const io::RunResult& result) {
  std::string_view report = result.error_report;
  const auto is_in_report = [&](std::string_view sign) {
    return report.find(sign) != std::string_view::npos;
  };
  const bool was_thrown = is_in_report(kTraceback) || has_sanitizer_report(result) ||
                          std::ranges::any_of(kExceptionSigns, is_in_report);
  if (!was_thrown && !result.succeeded()) return "";
  if (report.empty() && result.helper_signal != 0)
    return "a process that it started was " + describe_ending({.signal = result.helper_signal});
  // Python names the exception in the first line after its indented frames. The others start with it.
  if (const std::size_t traceback = report.find(kTraceback); traceback != std::string_view::npos) {
    std::size_t line_end = report.find('\n', traceback);
    while (line_end != std::string_view::npos && report.substr(line_end).starts_with("\n "))
      line_end = report.find('\n', line_end + 1);
    if (line_end != std::string_view::npos) report = report.substr(0, report.find('\n', line_end + 1));
    const std::size_t last_frame = report.rfind("  File \"");
    return message_tail(report.substr(last_frame == std::string_view::npos ? 0 : last_frame));
  }
  const std::vector<std::string_view> lines = lines_of(report);
  const std::string text = on_one_line(std::span(lines).first(std::min<std::size_t>(lines.size(), 2)));
  return io::printable(text.substr(0, kLongestMessage));
}

void report_failure(const io::RunResult& result, std::string_view role, std::string_view how) {
  throw io::Error(with_message(fmt::format("the {} failed ({})", role, how), ": ", result.errors.tail));
}

}  // namespace casemill
