#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "pipeline/report/status_painter.h"

namespace casemill {

// Shows, on a terminal and once a run has lasted a moment, how far it has come.
class ProgressBar : private StatusPainter {
 public:
  // A total of 0 is unknown, as for a pipe.
  ProgressBar(const std::atomic<std::uint64_t>& bytes_done, std::uint64_t total_bytes);
};

// The bar as one line, narrower than `columns`.
[[nodiscard]] std::string progress_line(std::uint64_t done, std::uint64_t total, double seconds,
                                        std::size_t columns);

}  // namespace casemill
