// All text from students and packages must pass through escape_html.
#include "pipeline/report/class_html.h"

#include <fmt/format.h>

#include "io/base/wording.h"
#include "pipeline/report/grade_table.h"
#include "pipeline/report/page.h"
#include "pipeline/report/submission_html.h"

namespace casemill {
namespace {

std::string ungraded_html(const Report& report) {
  std::string html;
  const auto add = [&](std::string_view place, std::string_view message) {
    html += fmt::format("<div class=\"failure\">{}<p><code>{}</code></p></div>\n", escape_html(place),
                        escape_html(message));
  };
  for (const PackageResult& package : report.packages) {
    for (const auto& [place, message] : package.errors) add(place, message);
  }
  for (const FileResult* file : report.files_outside_packages()) {
    for (const Failure& failure : file->failures) add(file->input, failure.message);
  }
  return html.empty() ? "" : "<h2 class=\"failed\">Not graded</h2>\n" + html;
}

std::string grade_cell(const GradeTable::Row& row, std::size_t index, std::size_t problem) {
  const SubmissionResult* const submission = row.submissions[problem];
  if (submission == nullptr) return "<td></td>";
  const std::string_view remark = !submission->score                          ? "not graded"
                                  : submission->verdict == Verdict::kAccepted ? ""
                                                                              : name_of(submission->verdict);
  return fmt::format(R"(<td><a href="#s{}p{}"><span class="failed">{}</span> {}</a></td>)", index, problem,
                     remark, row.score(problem));
}

std::string grades_html(const GradeTable& table) {
  std::string html = R"(<div class="scroll"><table class="grades"><tr><th>student</th>)";
  for (const std::string_view problem : table.problems) html += "<th>" + escape_html(problem) + "</th>";
  html += "<th>total</th></tr>\n";
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const GradeTable::Row& row = table.rows[index];
    html += fmt::format(R"(<tr><td><a href="#s{}">{}</a></td>)", index, escape_html(row.student));
    for (std::size_t problem = 0; problem < table.problems.size(); ++problem)
      html += grade_cell(row, index, problem);
    html += fmt::format("<td><b>{}</b></td></tr>\n", row.total());
  }
  return html + "</table></div>\n";
}

std::string tests_html(const PackageResult& package, const SubmissionResult& submission) {
  std::string rows;
  for (std::size_t test = 0; test < submission.cells.size(); ++test) {
    if (const Cell& cell = submission.cells[test]; cell.was_run())
      rows += fmt::format("<tr><td>{}<td{}>{}<td>{}", escape_html(package.tests[test]),
                          is_failure(cell.verdict) ? " class=\"failed\"" : "", name_of(cell.verdict),
                          io::duration(cell.cpu_seconds));
  }
  return rows.empty() ? ""
                      : R"(<details class="tests"><summary>each test</summary><table>)" + rows +
                            "</table></details>\n";
}

std::string student_html(const Report& report, const GradeTable::Row& row, std::size_t index) {
  std::string html = fmt::format("<section id=\"s{}\"><h2>{}</h2>\n", index, escape_html(row.student));
  for (std::size_t problem = 0; problem < report.packages.size(); ++problem) {
    const PackageResult& package = report.packages[problem];
    const SubmissionResult* const submission = row.submissions[problem];
    html += submission == nullptr ? fmt::format("<p class=\"dim\">Nothing handed in for {}.</p>\n",
                                                escape_html(package.problem))
                                  : fmt::format("<div id=\"s{}p{}\">{}{}</div>\n", index, problem,
                                                submission_html(package, *submission, submission->file),
                                                tests_html(package, *submission));
  }
  return html + "</section>\n";
}

}  // namespace

std::string class_html(const Report& report) {
  const GradeTable table(report);
  std::string html =
      fmt::format("<p class=\"headline{}\">{}</p>\n", report.severity() == Severity::kNone ? "" : " failed",
                  class_summary(report));
  html += grades_html(table) + ungraded_html(report) + legend_html();
  for (std::size_t index = 0; index < table.rows.size(); ++index)
    html += student_html(report, table.rows[index], index);
  return html;
}

}  // namespace casemill
