#pragma once

#include "io/base/columns.h"
#include "pipeline/report/report.h"

namespace casemill {

// The scores of a class, from a report of `grade`.
struct GradeTable {
  struct Row {
    std::string_view student;
    std::vector<const SubmissionResult*> submissions;  // By problem. Null if there is none.

    // To two decimals. Empty if there is no submission, or if it was not judged.
    [[nodiscard]] std::string score(std::size_t problem) const;
    // The sum of those. Empty if a submission was not judged, because the sum would be too low.
    [[nodiscard]] std::string total() const;
  };

  // `report` must outlive the table.
  explicit GradeTable(const Report& report);

  // Each has a header. In the last two, no name can become a formula or a number in a spreadsheet.
  [[nodiscard]] std::string aligned() const;
  [[nodiscard]] std::string tab_separated() const;
  [[nodiscard]] std::string csv() const;

  std::vector<std::string_view> problems;
  std::vector<Row> rows;

 private:
  [[nodiscard]] io::Table cells(std::string (*write_name)(std::string_view)) const;
};

// Whether a file starts with the header that GradeTable::csv writes. Throws io::SystemError.
[[nodiscard]] bool is_grade_table(const std::string& path);

// "30 students, 88 submissions to 3 problems in 4.10 s: 61 accepted".
[[nodiscard]] std::string class_summary(const Report& report);

}  // namespace casemill
