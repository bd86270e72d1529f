#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "pipeline/result/audit.h"
#include "pipeline/validate/form_checker.h"

namespace casemill {

// By field: whether a value other than 0 has been seen.
using NonzeroFields = std::bitset<kMostFields>;

// What one chunk shows.
struct Inspection {
  Findings findings;
  std::vector<Coverage> coverage;  // By field.
  std::vector<Integer> sums;       // By field.
  std::optional<std::size_t> count_token;

  // Of a case that began in an earlier chunk, with its last token if it ends in this one.
  NonzeroFields head_nonzero;
  std::optional<std::size_t> head_last_token;
  // Of a case that goes on.
  NonzeroFields tail_nonzero;
};

// Walks a chunk, and checks its form and its values' limits. Totals and the number of cases are left to
// the caller. Throws Failure where the input cannot be read on.
void inspect_chunk(Walker& walker, Inspection& inspection);

// Adds a finding for each field that needs a nonzero value in a case but had none.
void check_nonzero(const Layout& layout, const NonzeroFields& nonzero, std::uint64_t case_number,
                   const std::function<std::size_t()>& offset, Findings& findings);

}  // namespace casemill
