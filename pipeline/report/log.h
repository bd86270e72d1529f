#pragma once

// Writes messages to standard error and the log file. Thread-safe. Text is never used as a format string, and
// must already be escaped: see io/base/quoting.h.

#include <string>
#include <string_view>

namespace casemill::log {

enum class Verbosity { kQuiet, kNormal, kVerbose };

void set_verbosity(Verbosity verbosity);

// Appends every later message to the file with a timestamp, whatever the verbosity. Call it before other
// threads log. Throws io::SystemError.
void open_file(const std::string& path);
// Throws io::Error if any write to the log file failed.
void close_file();

// Prints "PLACE: error: MESSAGE".
void error(std::string_view place, std::string_view message);
inline void error(std::string_view message) { error("casemill", message); }
void warning(std::string_view place, std::string_view message);
inline void warning(std::string_view message) { warning("casemill", message); }
void info(std::string_view message);
// Prints whole lines without a prefix.
void lines(std::string_view text);
// Like lines(), but shown even with -q. Use it for output that the user explicitly asked for.
void requested_lines(std::string_view text);
// Shown only with -v.
void detail(std::string_view message);
[[nodiscard]] bool wants_details();

// Returns true if standard error is a terminal and -q is not set.
[[nodiscard]] bool shows_progress();
[[nodiscard]] bool has_colour();
// Draws status lines, which the next message erases. Omit the final line end. An empty text clears them.
void set_status(std::string_view text);
// Prints whole lines to the terminal but not to the log file. Requires: shows_progress().
void show_on_terminal(std::string_view text);
// Prints to standard output, hiding the status lines while it does.
void print_result(std::string_view text);

}  // namespace casemill::log
