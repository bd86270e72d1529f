#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "pipeline/expression/expression.h"
#include "pipeline/result/failure.h"

namespace casemill {

// The ways in which an input can fall short of the strict form or of its limits.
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
  // Those above are only a matter of spacing or spelling.
  kMissingTerminator,
  // Those above are the ones that rewriting mends.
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

// " (and 2 more like it)" for the first of 3 faults, and "" for an only one.
[[nodiscard]] std::string more_like_it(std::uint64_t faults);

// Bad data at an offset in the chunk at hand.
[[nodiscard]] Failure bad_data_at(std::size_t offset, std::string message, std::uint64_t case_number = 0);

// The first flaw of each kind in a chunk or a file, and how often it recurs.
class Findings {
 public:
  struct Finding {
    Failure first;
    std::uint64_t count = 0;
  };
  using Key = std::pair<Violation, FieldId>;

  // `describe` returns a Failure, and is called only for the first of its kind.
  template <class Describe>
  void add(Violation violation, FieldId field, Describe describe) {
    Finding& finding = all[{violation, field}];
    if (finding.count++ == 0) finding.first = describe();
  }

  std::map<Key, Finding> all;
  std::uint64_t missing_line_ends = 0;  // What rewriting would add.
};

}  // namespace casemill
