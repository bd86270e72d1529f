#pragma once

#include <cstdint>

namespace casemill::ctd {

// Limits the CPU time and memory of one check, and calls fail_script beyond either. Use it only on the
// creating thread.
class Budget {
 public:
  Budget(double cpu_seconds, std::uint64_t memory_bytes);

  // Call this for a step that takes nanoseconds. It reads the clock only once in 256 calls.
  void tick() {
    if (++ticks_ == 0) check_time();
  }
  // Call this for a step that may be slow.
  void check_time();

  // Checks temporary memory against the limit, without recording it.
  void expect_room(std::uint64_t bytes) const;
  void take_memory(std::uint64_t bytes) {
    expect_room(bytes);
    bytes_taken_ += bytes;
  }
  void return_memory(std::uint64_t bytes) { bytes_taken_ -= bytes; }

 private:
  double cpu_seconds_;
  double cpu_deadline_;
  // A wall-clock time before which the CPU limit cannot be reached. The wall clock is far cheaper to read.
  double earliest_deadline_;
  std::uint8_t ticks_ = 0;
  std::uint64_t memory_bytes_;
  std::uint64_t bytes_taken_ = 0;
};

}  // namespace casemill::ctd
