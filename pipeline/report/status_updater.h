#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "io/base/termination.h"

namespace casemill {

// The size of the terminal on standard error.
struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;

  [[nodiscard]] static TerminalSize current();
};

// Redraws the status lines every 100 ms while it exists, if log::shows_progress() is true.
class StatusUpdater {
 public:
  // `status` is called on another thread.
  explicit StatusUpdater(std::function<std::string(TerminalSize)> status);

 private:
  std::optional<io::Cleanup> cleanup_;
  std::jthread updater_;
};

}  // namespace casemill
