#pragma once

#include <atomic>
#include <cstdint>

#include "pipeline/report/status_updater.h"

namespace casemill {

// Shows a progress bar on a terminal, after a short delay.
class ProgressBar : private StatusUpdater {
 public:
  // Pass 0 if the total is unknown, as for a pipe.
  ProgressBar(const std::atomic<std::uint64_t>& bytes_done, std::uint64_t total_bytes);
};

}  // namespace casemill
