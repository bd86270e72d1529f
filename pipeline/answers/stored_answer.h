#pragma once

// An answer that is already on disk. It may have been through an editor, so it is read leniently. All of this
// throws io::SystemError.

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

// Says that the answer holds something that a judge would not overlook. See io::OutputReader::oddity.
[[nodiscard]] std::string leniency_warning(const std::string& answer_name, std::string_view oddity);

struct StoredComparison {
  std::optional<Mismatch> mismatch;
  std::string lines;    // Where the mismatch is: "on line 3".
  std::string warning;  // Empty unless the two agree only thanks to leniency.
};

enum class Expected { kStoredAnswer, kOutput };

// Compares a program's output, taken as it is, with a stored answer. Both are read from their starts.
[[nodiscard]] StoredComparison compare_with_stored(const io::File& output, const io::File& stored,
                                                   const Comparison& comparison, Expected expected);

// Whether a file holds no token.
[[nodiscard]] bool is_blank(const io::File& file, io::Leniency leniency = io::Leniency::kNone);

// A warning if the test's stored answer is not plain text with LF line ends and a final newline, on which a
// judge that compares bytes would insist. Empty if it is, or if there is none. Reads it once.
[[nodiscard]] std::string check_answer_format(const io::TestFile& test);

}  // namespace casemill
