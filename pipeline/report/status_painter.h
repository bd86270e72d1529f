#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "io/base/termination.h"

namespace casemill {

// Of the terminal that standard error is.
struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;

  [[nodiscard]] static TerminalSize current();
};

// Keeps the log's status up to date while it lives, if that would be seen. The first is drawn after a moment.
class StatusPainter {
 public:
  // `status` is called on another thread.
  explicit StatusPainter(std::function<std::string(TerminalSize)> status);

 private:
  std::optional<io::Cleanup> cleanup_;
  std::jthread painter_;
};

}  // namespace casemill
