#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "io/base/buffer.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/gen/decimal_digits.h"
#include "pipeline/gen/formatter_pool.h"
#include "pipeline/problem/layout.h"

namespace casemill {

// Writes an input in the strict form. The last case can be rolled back, unless it has grown so long that part
// of it has been flushed.
class InputText {
 public:
  static constexpr std::size_t kFlushBytes = 1 << 20;

  // With `formatting_threads`, those threads call `write`, one at a time.
  explicit InputText(const TextSink& write, std::size_t formatting_threads = 0)
      : formatters_(write, formatting_threads) {}

  // While this is true, the current case is never flushed, however long it is.
  bool holds_case = false;

  void begin_case() {
    case_start_ = pending_.text.size();
    starts_line_ = true;
  }
  [[nodiscard]] bool can_roll_back() const { return case_start_.has_value(); }
  // Requires: can_roll_back().
  [[nodiscard]] std::string_view latest_case() const {
    return std::string_view(pending_.text).substr(*case_start_);
  }
  void roll_back() { pending_.text.resize(*case_start_); }

  // Replaces the text that latest_case() returns.
  void replace_case(std::string_view text) { pending_.text.replace(*case_start_, std::string::npos, text); }

  void add_lines(std::string_view lines) { pending_.text += lines; }

  // An empty token, which only a line field can produce, gets no space before it.
  void add_token(std::string_view token) {
    if (!std::exchange(starts_line_, false) && !token.empty()) pending_.text += ' ';
    pending_.text += token;
    flush_if_case_is_long();
  }

  // Requires: !values.empty().
  void add_integers(std::span<const std::uint64_t> values, bool one_per_line) {
    const char separator = one_per_line ? '\n' : ' ';
    // Formatting can be deferred once rollback is impossible, because the text's length no longer matters.
    if (formatters_.have_threads() && !can_roll_back()) {
      defer_formatting(values, separator);
    } else {
      char* const start = digits_.reserve(values.size() * kDecimalRoom);
      add_token({start, put_decimals(start, values, separator)});
    }
    if (one_per_line) end_line();
  }

  // Writes the line of zeros that ends a repeat.
  void add_zeros_of(const Step& repeat) {
    for (const Step* step = &repeat + 1; step->kind == Step::Kind::kValue; ++step) add_token("0");
    end_line();
  }

  void end_line() {
    pending_.text += '\n';
    starts_line_ = true;
    flush_if_case_is_long();
  }

  void flush_if_long() {
    if (pending_.text.size() >= kFlushBytes) flush();
  }

  // Writes all remaining text, and waits until it has been written.
  void finish() {
    flush();
    formatters_.finish();
  }

 private:
  void flush() {
    formatters_.take(pending_);
    case_start_.reset();
  }

  void defer_formatting(std::span<const std::uint64_t> values, char separator) {
    if (!std::exchange(starts_line_, false)) pending_.text += ' ';
    pending_.lists.push_back({pending_.text.size(), values.size(), separator});
    pending_.integers.insert(pending_.integers.end(), values.begin(), values.end());
    if (std::span(pending_.integers).size_bytes() >= kFlushBytes) flush();
  }

  void flush_if_case_is_long() {
    if (pending_.text.size() - case_start_.value_or(0) >= kFlushBytes && !holds_case) flush();
  }

  FormatterPool formatters_;
  PendingText pending_;
  std::optional<std::size_t> case_start_;
  bool starts_line_ = true;
  io::Buffer<char> digits_;
};

}  // namespace casemill
