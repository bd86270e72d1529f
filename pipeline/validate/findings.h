#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "pipeline/expression/expression.h"
#include "pipeline/result/failure.h"

namespace casemill {

// The ways in which an input can violate the strict form or its limits.
enum class Violation {
  kByteOrderMark,
  kUtf16,
  kCtrlZ,
  kCrlf,
  kCr,
  kTab,
  kFormFeed,
  kNoBreakSpace,
  kLeadingSpace,
  kDoubleSpace,
  kTrailingSpace,
  kBlankLine,
  kBrokenLine,
  kMissingLineEnd,
  kMissingEmptyLine,
  kMissingFinalNewline,
  kLeadingZero,
  kPlusSign,
  kNegativeZero,
  kNotFixedPoint,
  // The violations above concern only whitespace or the spelling of numbers.
  kMissingTerminator,
  // The violations above are the ones that --fix repairs.
  kBracketedLists,
  kCaseCount,
  kBelowLimit,
  kAboveLimit,
  kTotal,
  kLetter,
  kPattern,
  kDecimals,
  kAllZero,
  kUnsolvable
};

[[nodiscard]] constexpr bool is_cosmetic(Violation violation) {
  return violation < Violation::kMissingTerminator;
}
[[nodiscard]] constexpr bool is_fixable(Violation violation) {
  return violation < Violation::kBracketedLists;
}

[[nodiscard]] std::string_view description_of(Violation violation);

// Returns " (and 2 more like it)" for 3 errors, and "" for a single error.
[[nodiscard]] std::string more_like_it(std::uint64_t faults);

// Returns a Severity::kBadData failure at an offset in the current chunk.
[[nodiscard]] Failure bad_data_at(std::size_t offset, std::string message, std::uint64_t case_number = 0);

// The first violation of each kind in a chunk or a file, and how often that kind occurs.
class Findings {
 public:
  struct Finding {
    Failure first;
    std::uint64_t count = 0;
  };
  using Key = std::pair<Violation, FieldId>;

  // `describe` returns a Failure. It is called only for the first violation of its kind.
  template <class Describe>
  void add(Violation violation, FieldId field, Describe describe) {
    Finding& finding = all[{violation, field}];
    if (finding.count++ == 0) finding.first = describe();
  }

  std::map<Key, Finding> all;
  std::uint64_t missing_line_ends = 0;  // The number of line ends that --fix would add.
};

}  // namespace casemill
