#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "pipeline/cases/case_joiner.h"
#include "pipeline/result/audit.h"
#include "pipeline/validate/form_checker.h"

namespace casemill {

// The fields that have had a value other than 0 in a case.
struct NonzeroFields {
  std::bitset<kMostFields> by_field;

  void append(const NonzeroFields& later) { by_field |= later.by_field; }
  void clear() { by_field.reset(); }
};

// What one chunk shows.
struct Inspection {
  Findings findings;
  std::vector<Coverage> coverage;  // By field.
  std::vector<Integer> sums;       // By field.
  std::optional<std::size_t> count_token;
  CaseParts<NonzeroFields> nonzero;
};

// Walks a chunk, and checks its form and its values' limits. Totals and the number of cases are left to
// the caller. Throws Failure where the input cannot be read on.
void inspect_chunk(Walker& walker, Inspection& inspection);

// Adds a finding for each field that needs a nonzero value in a case but had none.
void check_nonzero(const Layout& layout, const NonzeroFields& nonzero, std::uint64_t case_number,
                   const std::function<std::size_t()>& offset, Findings& findings);

}  // namespace casemill
