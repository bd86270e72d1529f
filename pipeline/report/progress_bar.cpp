#include "pipeline/report/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>

#include "io/base/stopwatch.h"
#include "io/base/wording.h"
#include "pipeline/report/log.h"

namespace casemill {
namespace {

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar(const std::atomic<std::uint64_t>& bytes_done, std::uint64_t total_bytes) {
  if (!log::shows_progress()) return;
  cleanup_.emplace([] { log::set_status(""); });
  painter_ = std::jthread([&bytes_done, total_bytes](const std::stop_token& stop) {
    const io::Stopwatch stopwatch;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(100),
                             [&] { return stop.stop_requested(); })) {
      io::halt_if_dying();
      log::set_status(progress_line(bytes_done, total_bytes, stopwatch.seconds(), terminal_columns()));
    }
    log::set_status("");
  });
}

std::string progress_line(std::uint64_t done, std::uint64_t total, double seconds, std::size_t columns) {
  constexpr std::size_t kWidestBar = 30;
  constexpr std::size_t kRoomForFigures = 54;
  const double rate = static_cast<double>(done) / seconds;
  const std::string speed = io::byte_size(static_cast<std::uint64_t>(rate)) + "/s";
  if (total == 0) return fmt::format("{}, {}", io::byte_size(done), speed).substr(0, columns - 1);

  done = std::min(done, total);
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const std::size_t width = std::min(kWidestBar, columns - std::min(columns, kRoomForFigures));
  std::string line =
      width == 0 ? ""
                 : fmt::format("[{:<{}}] ",
                               std::string(static_cast<std::size_t>(share * static_cast<double>(width)), '#'),
                               width);
  line += fmt::format("{:3.0f}% of {}, {}", 100 * share, io::byte_size(total), speed);
  if (done > 0) {
    const auto left = static_cast<std::uint64_t>(static_cast<double>(total - done) / rate + 0.999);
    line += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  return line.substr(0, columns - 1);
}

}  // namespace casemill
