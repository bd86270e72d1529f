#pragma once

#include <cstdint>

namespace casemill::ctd {

// The time and memory that one check may take. Past either, it gives up. Only for the thread that made it.
class Budget {
 public:
  Budget(double cpu_seconds, std::uint64_t memory_bytes);

  // For a step that takes nanoseconds: it looks at the clock only now and then.
  void tick() {
    if (++ticks_ == 0) check_time();
  }
  // For a step that may take long.
  void check_time();

  // For memory that is held only during one step.
  void expect_room(std::uint64_t bytes) const;
  void take_memory(std::uint64_t bytes) {
    expect_room(bytes);
    bytes_taken_ += bytes;
  }
  void return_memory(std::uint64_t bytes) { bytes_taken_ -= bytes; }

 private:
  double cpu_seconds_;
  double cpu_deadline_;
  // By the wall clock, which is far cheaper to read. The thread's CPU time cannot run out before it.
  double earliest_deadline_;
  std::uint8_t ticks_ = 0;
  std::uint64_t memory_bytes_;
  std::uint64_t bytes_taken_ = 0;
};

}  // namespace casemill::ctd
