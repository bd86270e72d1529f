#include "pipeline/report/status_updater.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>

#include "pipeline/report/log.h"

namespace casemill {

TerminalSize TerminalSize::current() {
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {};
  return {size.ws_col, size.ws_row > 0 ? size.ws_row : TerminalSize{}.rows};
}

StatusUpdater::StatusUpdater(std::function<std::string(TerminalSize)> status) {
  if (!log::shows_progress()) return;
  cleanup_.emplace([] { log::set_status(""); });
  updater_ = std::jthread([status = std::move(status)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(100),
                             [&] { return stop.stop_requested(); })) {
      io::block_if_terminating();
      log::set_status(status(TerminalSize::current()));
    }
    log::set_status("");
  });
}

}  // namespace casemill
