#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "pipeline/cases/case_joiner.h"
#include "pipeline/cases/case_values.h"
#include "pipeline/validate/column_checker.h"
#include "pipeline/validate/format_checker.h"

namespace casemill {

// The fields that have had a value other than 0 in a case.
struct NonzeroFields {
  std::bitset<kMostFields> by_field;

  void append(const NonzeroFields& later) { by_field |= later.by_field; }
  void clear() { by_field.reset(); }
};

// What one chunk shows. Reusable.
struct ChunkReport {
  Findings findings;
  std::vector<FieldStats> field_stats;     // By field.
  std::optional<std::size_t> count_token;  // The number of cases, if this chunk has it.
  CaseParts<NonzeroFields> nonzero;

  CaseValues header;  // The chunk's part of it.
  bool ends_header = false;
  CaseParts<CaseValues> case_parts;
  KeptCases whole_cases;

  io::Gaps gaps;
  ColumnChecker columns;
};

// Walks a chunk, checks its form and its values' limits, and keeps the values of the `kept` fields. Totals,
// conditions and the number of cases are left to the caller.
// Throws Failure at a fault that makes the rest unreadable.
void validate_chunk(Walker& walker, std::span<const FieldId> kept, ChunkReport& chunk_report);

// Adds a finding for each field that needs a nonzero value in a case but had none.
void check_nonzero(const Layout& layout, const NonzeroFields& nonzero, std::uint64_t case_number,
                   const std::function<std::size_t()>& offset, Findings& findings);

}  // namespace casemill
