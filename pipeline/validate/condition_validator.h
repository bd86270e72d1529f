#pragma once

#include <mutex>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/cases/conditions/condition_checker.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// Checks one file's conditions, and its totals of expressions, as its cases are completed.
//
// A violation identifies its value by case, field and index. Its line and column are found by reading the
// file again, so valid cases need not store locations.
class ConditionValidator {
 public:
  // Returns empty audit rows: one for each total of an expression, then the rows of each condition.
  [[nodiscard]] static std::vector<Audit::Row> blank_rows(const Layout& layout);

  // The layout must outlive this object.
  explicit ConditionValidator(const Reading& reading);

  // Call this for the header's chunks in order, before checking any case.
  void add_to_header(const CaseValues& part) { header_.append(part); }

  // These two are thread-safe.
  void check_header();
  void check(const CollectedCases& cases);

  // Adds the first violation of each condition to `result`, and returns the audit rows.
  [[nodiscard]] std::vector<Audit::Row> finish(const io::TestFile& test, FileResult& result);

 private:
  struct Breaches {
    BrokenCondition first;
    std::uint64_t case_number = 0;  // 0 for the header.
    std::uint64_t count = 0;
  };

  void check(const CollectedCases& cases, bool of_header);
  // `rule` is an index into `breaches_`. Only the violation in the earliest case is kept.
  void add_breach(std::size_t rule, std::uint64_t case_number,
                  const std::function<BrokenCondition()>& describe);

  const Reading reading_;
  const Layout& layout_;
  const std::vector<Audit::Row> blank_rows_;
  std::vector<std::size_t> first_rows_;  // Each condition's first row, and then the total number of rows.
  CaseValues header_;

  std::mutex mutex_;
  std::vector<Audit::Row> rows_;
  std::vector<Integer> sums_;
  std::vector<Breaches> breaches_;  // One for each total, then one for each condition.
};

}  // namespace casemill
