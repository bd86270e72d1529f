#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

#include "io/base/error.h"
#include "io/text/text_position.h"

namespace casemill {

// The process's exit statuses. Where several apply, the highest wins.
enum class Severity { kNone = 0, kBadData = 1, kJobNotDone = 2 };

// Something wrong with one file.
struct Failure : std::exception {
  Failure() = default;
  Failure(Severity how_bad, std::string text, std::uint64_t in_case = 0)
      : severity(how_bad), message(std::move(text)), case_number(in_case) {}
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  // "line 3, column 1: ", "case 2: " or "".
  [[nodiscard]] std::string place() const {
    if (position)
      return "line " + std::to_string(position->line) + ", column " + std::to_string(position->column) + ": ";
    return case_number > 0 ? "case " + std::to_string(case_number) + ": " : "";
  }

  Severity severity = Severity::kBadData;
  std::string message;
  // Set for a flaw that many files may share, so that repeats can be counted and not printed. Must have
  // static storage.
  std::string_view kind;
  std::string named_file;         // A file that the message itself names.
  std::uint64_t case_number = 0;  // 0 if it belongs to no case.
  // The hot path carries only an offset into the chunk. The position is worked out from it afterwards.
  std::optional<std::size_t> offset;
  std::optional<io::TextPosition> position;
};

// A failure with status 2 whose cause may fail hundreds of files. See Failure::kind.
[[nodiscard]] inline Failure shared_failure(std::string message, std::string_view kind) {
  Failure failure(Severity::kJobNotDone, std::move(message));
  failure.kind = kind;
  return failure;
}

// The exception being handled, as a Failure.
[[nodiscard]] inline Failure current_failure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const io::Error& error) {
    Failure failure(Severity::kJobNotDone, error.what());
    failure.named_file = error.named_file();
    return failure;
  } catch (const std::bad_alloc&) {
    return {Severity::kJobNotDone, "out of memory"};
  } catch (const std::exception& error) {
    return {Severity::kJobNotDone, error.what()};
  }
}

}  // namespace casemill
