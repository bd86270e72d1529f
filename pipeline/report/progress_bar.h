#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "io/base/termination.h"

namespace casemill {

// Shows, on a terminal and once a run has lasted a moment, how far it has come.
class ProgressBar {
 public:
  // A total of 0 is unknown, as for a pipe.
  ProgressBar(const std::atomic<std::uint64_t>& bytes_done, std::uint64_t total_bytes);

 private:
  std::optional<io::Cleanup> cleanup_;
  std::jthread painter_;
};

// The bar as one line, narrower than `columns`.
[[nodiscard]] std::string progress_line(std::uint64_t done, std::uint64_t total, double seconds,
                                        std::size_t columns);

}  // namespace casemill
