#pragma once

#include <mutex>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/cases/conditions/condition_checker.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// Checks one file's conditions, and the totals of expressions, as its cases become whole.
//
// A breach names its value by case, field and index. Lines and columns are found by reading the file once
// more, so valid cases carry no positions.
class ConditionValidator {
 public:
  // The audit's rows for the layout: its totals of expressions, then the shapes of each condition.
  [[nodiscard]] static std::vector<Audit::Row> blank_rows(const Layout& layout);

  // The layout must outlive the review.
  explicit ConditionValidator(const Reading& reading);

  // For the chunks in order, and before any later one is checked.
  void add_to_header(const CaseValues& part) { header_.append(part); }

  // Calls may overlap.
  void check_header();
  void check(const KeptCases& cases);

  // Adds the first breach of each condition to the result, and returns the rows.
  [[nodiscard]] std::vector<Audit::Row> finish(const io::TestFile& test, FileResult& result);

 private:
  struct Breaches {
    Breach first;
    std::uint64_t case_number = 0;  // 0 for the header.
    std::uint64_t count = 0;
  };

  void check(const KeptCases& cases, bool of_header);
  // `rule` is an index into `breaches_`. Only the earliest case's breach is kept.
  void add_breach(std::size_t rule, std::uint64_t case_number, const std::function<Breach()>& describe);

  const Reading reading_;
  const Layout& layout_;
  const std::vector<Audit::Row> blank_rows_;
  std::vector<std::size_t> first_rows_;  // Where each condition's rows start, and where the last end.
  CaseValues header_;

  std::mutex mutex_;
  std::vector<Audit::Row> rows_;
  std::vector<Integer> sums_;
  std::vector<Breaches> breaches_;  // For each total, then for each condition.
};

}  // namespace casemill
