#include "pipeline/report/grade_table.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "io/base/ascii.h"
#include "io/base/file.h"
#include "io/base/numbers.h"
#include "io/base/wording.h"

namespace casemill {
namespace {

double rounded(double score) { return std::round(score * 100) / 100; }

// A spreadsheet shows a cell that starts with an apostrophe as text. A plain student number needs none, since
// it comes out the same either way.
std::string as_text(std::string_view name) {
  constexpr std::size_t kExactDigits = 11;
  const std::string text = io::printable(name);
  const std::string_view start = io::trimmed(text);
  const bool is_formula = start.find_first_of("=+-@\"") == 0;
  const bool is_plain_number = text.find_first_not_of(io::kDigits) == std::string::npos &&
                               text.size() <= kExactDigits && !text.starts_with('0');
  const bool is_altered =
      start.find_first_of(".0123456789") == 0 && io::to_number<double>(start) && !is_plain_number;
  return is_formula || is_altered ? '\'' + text : text;
}

// Spreadsheets of some countries split at semicolons.
std::string as_csv_field(std::string_view name) {
  std::string text = as_text(name);
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string field = "\"";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return field + '"';
}

std::string lines_from(const io::Table& table, std::string_view separator) {
  std::string text;
  for (const std::vector<std::string>& row : table) text += fmt::format("{}\n", fmt::join(row, separator));
  return text;
}

}  // namespace

std::string GradeTable::Row::score(std::size_t problem) const {
  const SubmissionResult* const submission = submissions[problem];
  return submission != nullptr && submission->score ? score_text(rounded(*submission->score)) : "";
}

std::string GradeTable::Row::total() const {
  double sum = 0;
  for (const SubmissionResult* submission : submissions) {
    if (submission == nullptr) continue;
    if (!submission->score) return "";
    sum += rounded(*submission->score);
  }
  return score_text(sum);
}

GradeTable::GradeTable(const Report& report) {
  std::map<std::string_view, std::size_t> row_of;
  for (const std::string& student : report.students) {
    row_of[student] = rows.size();
    rows.push_back({student, std::vector<const SubmissionResult*>(report.packages.size())});
  }
  for (const PackageResult& package : report.packages) {
    for (const SubmissionResult& submission : package.submissions) {
      if (const auto row = row_of.find(submission.student); row != row_of.end())
        rows[row->second].submissions[problems.size()] = &submission;
    }
    problems.emplace_back(package.problem);
  }
}

io::Table GradeTable::cells(std::string (*write_name)(std::string_view)) const {
  io::Table table{{"student"}};
  std::ranges::transform(problems, std::back_inserter(table[0]), write_name);
  table[0].emplace_back("total");
  for (const Row& row : rows) {
    std::vector<std::string>& line = table.emplace_back(1, write_name(row.student));
    for (std::size_t problem = 0; problem < problems.size(); ++problem) line.push_back(row.score(problem));
    line.push_back(row.total());
  }
  return table;
}

std::string GradeTable::aligned() const {
  return io::align_columns(cells(io::printable), '<' + std::string(problems.size() + 1, '>'));
}
std::string GradeTable::tab_separated() const { return lines_from(cells(as_text), "\t"); }
std::string GradeTable::csv() const { return lines_from(cells(as_csv_field), ","); }

bool is_grade_table(const std::string& path) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  const std::string start = io::is_regular_file(path) ? io::read_start(path, kLongestHeader) : "";
  return start.starts_with("student,") && start.substr(0, start.find('\n')).ends_with(",total");
}

std::string class_summary(const Report& report) {
  std::size_t submissions = 0;
  std::size_t accepted = 0;
  std::size_t unjudged = report.files_outside_packages().size();
  for (const PackageResult& package : report.packages) {
    for (const SubmissionResult& submission : package.submissions) {
      ++submissions;
      accepted += submission.score && submission.verdict == Verdict::kAccepted ? 1 : 0;
      unjudged += submission.score ? 0 : 1;
    }
  }
  return fmt::format(
      "{}, {} to {} in {}: {} accepted{}", io::counted(report.students.size(), "student"),
      io::counted(submissions, "submission"), io::counted(report.packages.size(), "problem"),
      io::duration(report.seconds), accepted,
      unjudged > 0 ? fmt::format("; {} could not be graded", io::counted(unjudged, "file")) : "");
}

}  // namespace casemill
