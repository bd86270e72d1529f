#pragma once

#include <atomic>
#include <chrono>

namespace casemill::io {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Adds the seconds between its construction and its destruction to `total`.
class ScopedTimer {
 public:
  explicit ScopedTimer(std::atomic<double>& total) : total_(total) {}
  ~ScopedTimer() { total_ += stopwatch_.seconds(); }

 private:
  std::atomic<double>& total_;
  Stopwatch stopwatch_;
};

}  // namespace casemill::io
