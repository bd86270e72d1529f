#pragma once

// Reads answer files from disk. An editor may have changed a file's encoding or spaces, so it is read
// leniently. Functions throw io::SystemError unless noted.

#include <optional>
#include <string>

#include "io/files/test_file.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/result/file_result.h"

namespace casemill {

[[nodiscard]] bool has_stored_answer(const io::TestFile& file);
void report_missing_answer(const io::TestFile& file, FileResult& result);

[[nodiscard]] constexpr io::Leniency leniency_for_stored(const Comparison& comparison) {
  return comparison.is_exact ? io::Leniency::kNone : io::Leniency::kEncodingAndSpaces;
}

// Warns that an answer contains something that a judge would reject. See io::OutputReader::oddity.
[[nodiscard]] std::string leniency_warning(const std::string& answer_name, std::string_view oddity);

struct StoredComparison {
  std::optional<Mismatch> mismatch;
  std::string lines;    // The location of the mismatch, such as "on line 3".
  std::string warning;  // Set if the two match only because the answer was read leniently.
};

enum class Expected { kStoredAnswer, kOutput };

// Compares a program's unmodified output with a stored answer. Reads both files from the start.
[[nodiscard]] StoredComparison compare_with_stored(const io::File& output, const io::File& stored,
                                                   const Comparison& comparison, Expected expected);

// Returns whether a file has no tokens.
[[nodiscard]] bool is_blank(const io::File& file, io::Leniency leniency = io::Leniency::kNone);

// Returns a warning if the test has a stored answer that is not plain text with LF line ends and a final
// newline, which a judge that compares bytes requires. Returns "" otherwise. A read error becomes a warning.
[[nodiscard]] std::string check_answer_format(const io::TestFile& test);

}  // namespace casemill
