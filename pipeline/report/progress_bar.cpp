#include "pipeline/report/progress_bar.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/stopwatch.h"
#include "io/base/wording.h"

namespace casemill {
namespace {

// The bar as one line, narrower than `columns`.
std::string progress_line(std::uint64_t done, std::uint64_t total, double seconds, std::size_t columns) {
  constexpr std::size_t kWidestBar = 30;
  constexpr std::size_t kRoomForFigures = 54;
  const double rate = static_cast<double>(done) / seconds;
  const std::string speed = io::byte_size(static_cast<std::uint64_t>(rate)) + "/s";
  if (total == 0) return fmt::format("{}, {}", io::byte_size(done), speed).substr(0, columns - 1);

  done = std::min(done, total);
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const std::size_t width = std::min(kWidestBar, columns - std::min(columns, kRoomForFigures));
  const std::string filled(static_cast<std::size_t>(share * static_cast<double>(width)), '#');
  std::string line = width == 0 ? "" : fmt::format("[{:<{}}] ", filled, width);
  line += fmt::format("{:3.0f}% of {}, {}", 100 * share, io::byte_size(total), speed);
  if (done > 0) {
    const auto left = static_cast<std::uint64_t>(static_cast<double>(total - done) / rate + 0.999);
    line += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  return line.substr(0, columns - 1);
}

}  // namespace

ProgressBar::ProgressBar(const std::atomic<std::uint64_t>& bytes_done, std::uint64_t total_bytes)
    : StatusUpdater([&bytes_done, total_bytes, stopwatch = io::Stopwatch()](TerminalSize size) {
        return progress_line(bytes_done, total_bytes, stopwatch.seconds(), size.columns);
      }) {}

}  // namespace casemill
