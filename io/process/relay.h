#pragma once

#include <span>
#include <string>

#include "io/process/run.h"

namespace casemill::io {

// Looks for some texts in a stream that comes in pieces.
class AlarmScanner {
 public:
  // `alarms` must outlive the scanner, and each be shorter than 256 bytes.
  explicit AlarmScanner(std::span<const std::string> alarms) : alarms_(alarms) {}

  void scan(std::string_view piece);

  // See RunResult::alarm.
  [[nodiscard]] std::string found() const { return has_found_ ? text_ : ""; }

 private:
  std::span<const std::string> alarms_;
  std::string text_;  // Until one is found: the end of the stream so far, in which one may have begun.
  bool has_found_ = false;
};

// The warden's end of a pipe from the program. It copies what comes, and keeps an excerpt.
class Relay {
 public:
  // `destination` may be null. Both it and `alarms` must outlive the relay. Throws SystemError.
  Relay(const File* destination, std::uint64_t most_bytes, std::span<const std::string> alarms);

  // The end for the program. Close it once the program has it.
  [[nodiscard]] File& inlet() { return inlet_; }

  // Negative once every writer has closed the pipe.
  [[nodiscard]] int descriptor() const { return outlet_.descriptor(); }
  [[nodiscard]] bool is_open() const { return descriptor() >= 0; }

  // Takes one block without waiting, and returns whether there was one.
  bool pump();

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] bool has_overflowed() const { return bytes_ > most_bytes_; }
  [[nodiscard]] int write_error() const { return write_error_; }
  [[nodiscard]] const Excerpt& excerpt() const { return excerpt_; }
  [[nodiscard]] std::string alarm() const { return alarms_.found(); }

 private:
  void take(std::string_view block);

  const File* destination_;
  std::uint64_t most_bytes_;
  File outlet_;
  File inlet_;
  std::uint64_t bytes_ = 0;
  int write_error_ = 0;
  Excerpt excerpt_;
  AlarmScanner alarms_;
};

}  // namespace casemill::io
