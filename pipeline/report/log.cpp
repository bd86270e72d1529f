#include "pipeline/report/log.h"

#include <fcntl.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "io/base/file.h"

namespace casemill::log {
namespace {

using spdlog::level::level_enum;

// spdlog's own file sink cannot say why a write failed, and lets child processes inherit the file.
class FileSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit FileSink(io::File file) : file_(std::move(file)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    file_.write({line.data(), line.size()});
  }
  void flush_() override {}

  io::File file_;
};

bool is_terminal() {
  const char* const kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

struct Log {
  Log() {
    console.set_pattern("%v");
    const char* const no_color = std::getenv("NO_COLOR");
    has_colour = on_terminal && (no_color == nullptr || *no_color == '\0');
  }

  // Leaves the cursor on the last line. Wrapping is disabled while drawing, so that lines can be counted.
  void draw_status(std::string_view status) {
    if (status == shown_status || (printers > 0 && !status.empty())) return;
    const auto lines_above = std::ranges::count(shown_status, '\n');
    const bool is_table = lines_above > 0 || status.find('\n') != std::string_view::npos;
    shown_status = status;
    std::string text = lines_above > 0 ? fmt::format("\r\x1b[{}A", lines_above) : "\r";
    for (const char byte : status)
      text += byte == '\n' ? std::string_view("\x1b[K\n") : std::string_view(&byte, 1);
    text = is_table ? fmt::format("\x1b[?7l{}\x1b[J\x1b[?7h", text) : text + "\x1b[K";
    std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
  }

  std::mutex mutex;
  spdlog::logger console{"console", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  std::optional<spdlog::logger> file;
  std::string file_failure;
  const bool on_terminal = is_terminal();
  bool has_colour = false;
  std::string shown_status;
  int printers = 0;  // Threads now writing to standard output. The status is hidden meanwhile.
};

// Never destroyed: a signal's cleanup may clear the status line while the process exits.
Log& the_log() {
  static auto* const instance = new Log;
  return *instance;
}

void write(level_enum level, std::string_view plain, std::string_view coloured,
           bool is_always_shown = false) {
  Log& log = the_log();
  const std::scoped_lock lock(log.mutex);
  if (log.file) log.file->log(level, "{}", plain);
  if (is_always_shown) level = level_enum::critical;
  if (!log.console.should_log(level)) return;
  log.draw_status("");
  log.console.log(level, "{}", log.has_colour ? coloured : plain);
}

void write_lines(std::string_view text, bool is_always_shown) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    write(level_enum::info, line, line, is_always_shown);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

void write_labelled(level_enum level, std::string_view place, std::string_view label, int colour,
                    std::string_view message) {
  write(level, fmt::format("{}: {}: {}", place, label, message),
        fmt::format("\x1b[1m{}: \x1b[{}m{}:\x1b[0m {}", place, colour, label, message));
}

}  // namespace

void set_verbosity(Verbosity verbosity) {
  the_log().console.set_level(verbosity == Verbosity::kQuiet     ? level_enum::err
                              : verbosity == Verbosity::kVerbose ? level_enum::debug
                                                                 : level_enum::info);
}

void open_file(const std::string& path) {
  io::make_directories(std::filesystem::path(path).parent_path());
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) throw io::SystemError("write", path);
  spdlog::logger& file =
      the_log().file.emplace("file", std::make_shared<FileSink>(io::File(descriptor, path)));
  file.set_pattern("%Y-%m-%d %H:%M:%S.%e [%l] %v");
  file.set_level(level_enum::debug);
  file.set_error_handler([](const std::string& cause) { the_log().file_failure = cause; });
}

void close_file() {
  the_log().file.reset();
  if (!the_log().file_failure.empty()) throw io::Error(std::exchange(the_log().file_failure, {}));
}

void error(std::string_view place, std::string_view message) {
  write_labelled(level_enum::err, place, "error", 31, message);
}

void warning(std::string_view place, std::string_view message) {
  write_labelled(level_enum::warn, place, "warning", 33, message);
}

void info(std::string_view message) { lines(fmt::format("casemill: {}\n", message)); }

void lines(std::string_view text) { write_lines(text, false); }

void requested_lines(std::string_view text) { write_lines(text, true); }

void detail(std::string_view message) { write(level_enum::debug, message, message); }

bool wants_details() { return the_log().file || the_log().console.should_log(level_enum::debug); }

bool shows_progress() { return the_log().on_terminal && the_log().console.should_log(level_enum::info); }

void set_status(std::string_view text) {
  const std::scoped_lock lock(the_log().mutex);
  the_log().draw_status(text);
}

void print_result(std::string_view text) {
  struct Pause {
    Pause() { count(1); }
    ~Pause() { count(-1); }
    static void count(int change) {
      const std::scoped_lock lock(the_log().mutex);
      the_log().printers += change;
      the_log().draw_status("");
    }
  };
  const Pause pause;
  io::print(text);
}

void show_on_terminal(std::string_view text) {
  const std::scoped_lock lock(the_log().mutex);
  the_log().draw_status("");
  std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
}

bool has_colour() { return the_log().has_colour; }

}  // namespace casemill::log
