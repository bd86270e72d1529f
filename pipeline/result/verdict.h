#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace casemill {

// The outcome of a run, a build, a file or a whole submission.
enum class Verdict : std::uint8_t {
  kNotRun,  // It was skipped, or has not been run yet.
  kAccepted,
  kWrongAnswer,
  kTimeLimit,
  kMemoryLimit,
  kOutputLimit,
  kRuntimeError,
  kCompileError,
  kInvalid,  // A file of a package is rejected, as by a validator.
  kMissing,
  kError,  // Something other than the solution has failed, so the solution could not be judged.
};

// All three are in the order of Verdict. `verify` prints the names, and its tables the letters. Reports and
// logs give a file's outcome as a status.
inline constexpr std::array<std::string_view, 11> kVerdictNames{
    "-", "AC", "WA", "TLE", "MLE", "OLE", "RTE", "CE", "INVALID", "MISSING", "JE"};
inline constexpr std::string_view kVerdictLetters = "-.WTMORCI?J";
inline constexpr std::array<std::string_view, 11> kFileStatuses{
    "skipped", "ok", "wa", "tle", "mle", "ole", "rte", "ce", "invalid", "missing", "error"};

[[nodiscard]] constexpr std::string_view name_of(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}

[[nodiscard]] constexpr char letter_of(Verdict verdict) {
  return kVerdictLetters[static_cast<std::size_t>(verdict)];
}

[[nodiscard]] constexpr std::string_view file_status_of(Verdict verdict) {
  return kFileStatuses[static_cast<std::size_t>(verdict)];
}

// Whether a submission has failed a test. A missing test does not count against it.
[[nodiscard]] constexpr bool is_failure(Verdict verdict) {
  return verdict > Verdict::kAccepted && verdict != Verdict::kMissing;
}

}  // namespace casemill
