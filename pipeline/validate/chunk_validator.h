#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "pipeline/cases/case_joiner.h"
#include "pipeline/cases/case_values.h"
#include "pipeline/validate/column_checker.h"
#include "pipeline/validate/format_checker.h"

namespace casemill {

// The fields that have a nonzero value in a case.
struct NonzeroFields {
  std::bitset<kMaxFields> by_field;

  void append(const NonzeroFields& later) { by_field |= later.by_field; }
  void clear() { by_field.reset(); }
};

// The results of validating one chunk. Reusable.
struct ChunkReport {
  Findings findings;
  std::vector<FieldStats> field_stats;     // Indexed by field.
  std::optional<std::size_t> count_token;  // The token with the number of cases, if it is in this chunk.
  CaseParts<NonzeroFields> nonzero;

  CaseValues header;  // The part of the header that lies in this chunk.
  bool ends_header = false;
  CaseParts<CaseValues> case_parts;
  CollectedCases whole_cases;

  io::Gaps gaps;
  ColumnChecker columns;
};

// Checks a chunk's format and the limits of its values, and stores the values of the `kept` fields. The
// caller checks totals, conditions and the number of cases. Throws Failure if the rest of the chunk is
// unreadable.
void validate_chunk(Walker& walker, std::span<const FieldId> kept, ChunkReport& chunk_report);

// Adds a finding for each field that needs a nonzero value in a case but had none.
void check_nonzero(const Layout& layout, const NonzeroFields& nonzero, std::uint64_t case_number,
                   const std::function<std::size_t()>& offset, Findings& findings);

}  // namespace casemill
