#pragma once

#include <span>
#include <string>

#include "io/process/run.h"

namespace casemill::io {

// Searches a stream that arrives in pieces for any of several texts.
class SignScanner {
 public:
  // `error_signs` must outlive the scanner, and each be shorter than 256 bytes.
  explicit SignScanner(std::span<const std::string> error_signs) : signs_(error_signs) {}

  void scan(std::string_view piece);

  // See RunResult::error_report.
  [[nodiscard]] std::string found() const { return has_found_ ? text_ : ""; }

 private:
  std::span<const std::string> signs_;
  // Until a sign is found, this is the end of the stream so far, where a sign may have begun.
  std::string text_;
  bool has_found_ = false;
};

// The warden's end of a pipe from the program. It copies what arrives to a file, and keeps an excerpt.
class Relay {
 public:
  // `destination` may be null. Both it and `error_signs` must outlive the relay. See Run for `spill_path`.
  // Throws SystemError.
  Relay(const File* destination, std::string spill_path, std::uint64_t most_bytes,
        std::span<const std::string> error_signs);

  // The writing end of the pipe. Close it once the program has inherited it.
  [[nodiscard]] File& inlet() { return inlet_; }

  // Negative once every writer has closed the pipe.
  [[nodiscard]] int descriptor() const { return outlet_.descriptor(); }
  [[nodiscard]] bool is_open() const { return descriptor() >= 0; }

  // Copies one block without waiting. Returns false if no data was ready.
  bool pump();

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] bool has_overflowed() const { return bytes_ > most_bytes_; }
  [[nodiscard]] bool has_spilled() const { return destination_ == &spill_file_; }
  [[nodiscard]] int write_error() const { return write_error_; }
  [[nodiscard]] const Excerpt& excerpt() const { return excerpt_; }
  [[nodiscard]] std::string error_report() const { return signs_.found(); }

 private:
  void take(std::string_view block);
  void spill();

  const File* destination_;
  std::string spill_path_;
  File spill_file_;
  std::uint64_t most_bytes_;
  File outlet_;
  File inlet_;
  std::uint64_t bytes_ = 0;
  int write_error_ = 0;
  Excerpt excerpt_;
  SignScanner signs_;
};

}  // namespace casemill::io
