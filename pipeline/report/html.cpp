// Renders a report as HTML. All text from users must pass through escape_html.
#include <fmt/format.h>

#include <algorithm>

#include "io/base/wording.h"
#include "pipeline/report/charts.h"
#include "pipeline/report/class_html.h"
#include "pipeline/report/package_html.h"
#include "pipeline/report/page.h"
#include "pipeline/report/submission_html.h"
#include "pipeline/report/summary.h"

namespace casemill {
namespace {

// "OK", "WA", "ERROR".
std::string status_text(const FileResult& file) {
  std::string text(file_status_of(file.verdict));
  for (char& letter : text) letter -= 'a' - 'A';
  return text;
}

// Longer lists are collapsed into groups of this size, which a browser lays out only when they are opened.
constexpr std::size_t kRowsInGroup = 200;

using Files = std::span<const FileResult* const>;

std::string section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : fmt::format("<section><h2>{}</h2>\n{}</section>\n", title, body);
}

std::string table_of(const io::Table& table, std::string_view style) {
  std::string html = fmt::format(R"(<div class="scroll"><table class="{}">)", style);
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == table.data() ? "th" : "td", escape_html(cell));
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string in_groups(Files files, std::string (*render)(Files)) {
  std::string html;
  for (std::size_t first = 0; first < files.size(); first += kRowsInGroup) {
    const Files group = files.subspan(first, std::min(kRowsInGroup, files.size() - first));
    html += first == 0
                ? render(group)
                : fmt::format("<details><summary>{} to {}: {} ...</summary>\n{}</details>\n", first + 1,
                              first + group.size(), escape_html(group[0]->input), render(group));
  }
  return html;
}

std::string list_failures(Files files) {
  std::string html;
  for (const FileResult* file : files) {
    html += fmt::format(R"(<div class="failure"><span class="failed">{}</span> {})", status_text(*file),
                        escape_html(file->input));
    for (const Failure& failure : file->failures) {
      html += fmt::format(R"(<p><span class="dim">{}</span><code>{}</code></p>)", failure.place(),
                          escape_html(failure.message));
    }
    html += "</div>\n";
  }
  return html;
}

std::string list_warnings(Files files) {
  std::string html;
  for (const FileResult* file : files) {
    html += R"(<div class="failure">)" + escape_html(file->input);
    for (const std::string& warning : file->warnings)
      html += fmt::format("<p><code>{}</code></p>", escape_html(warning));
    html += "</div>\n";
  }
  return html;
}

std::string list_files(Files files) {
  const bool has_usage =
      std::ranges::any_of(files, [](const FileResult* file) { return file->usage.has_value(); });
  // When a program is run, cases are counted only if there is a problem file.
  const bool has_cases =
      !has_usage || std::ranges::any_of(files, [](const FileResult* file) { return file->cases > 0; });
  io::Table table{{"input", "status", "cases", "size", "time"}};
  if (has_usage) table[0].insert(table[0].end(), {"CPU time", "peak memory"});
  for (const FileResult* file : files) {
    const std::string notes = file->notes.empty() ? "" : fmt::format(" ({})", fmt::join(file->notes, "; "));
    table.push_back({file->input + notes, status_text(*file), std::to_string(file->cases),
                     io::byte_size(file->bytes), io::duration(file->seconds)});
    if (file->usage)
      table.back().insert(table.back().end(),
                          {io::duration(file->usage->cpu_seconds), io::byte_size(file->usage->peak_bytes)});
    table.back().resize(table[0].size());
  }
  if (!has_cases) {
    for (auto& row : table) row.erase(row.begin() + 2);
  }
  return table_of(table, "files");
}

std::string stage_bars(const Report& report) {
  double total = 0;
  for (const StageTime& stage : report.stages) total += stage.seconds;
  if (total <= 0) return "";
  std::string html = R"(<table class="stages">)";
  for (const StageTime& stage : report.stages) {
    html += fmt::format(
        R"(<tr><td>{0}</td><td>{1}</td><td>{2:.1f}%</td><td><div class="bar" style="width:{2:.1f}%"></div></td></tr>)",
        escape_html(stage.name), io::duration(stage.seconds), 100 * stage.seconds / total);
  }
  return html + R"(</table><p class="dim">Summed over threads.</p>)";
}

std::string audit_body(const Audit& audit) {
  io::Table table = audit.table();
  table[0].back() = "gap";
  std::string html = table_of(table, "words");
  if (audit.outcomes) html += fmt::format("<p>{}</p>\n", audit.outcomes->summary());
  for (const std::string& remark : audit.identical_file_remarks())
    html += "<p>" + escape_html(remark) + "</p>\n";
  return html;
}

std::string headline(const Report& report) {
  const Totals totals = report.totals();
  const std::string verdict =
      totals.failed > 0 ? fmt::format("{} of {} failed", totals.failed, io::counted(totals.files, "file"))
                        : fmt::format("{}, none failed", io::counted(totals.files, "file"));
  std::string facts = report.problem.empty() ? "" : io::counted(totals.cases, "case") + ", ";
  facts +=
      fmt::format("{} in {}, on {} with the {} kernel", io::byte_size(totals.bytes),
                  io::duration(report.seconds), io::counted(report.jobs, "job"), escape_html(report.kernel));
  if (totals.skipped > 0) facts += fmt::format("; {} skipped", totals.skipped);
  if (report.shard) facts += fmt::format("; shard {} of {}", report.shard->index, report.shard->count);
  return fmt::format("<p class=\"headline{}\">{}</p>\n<p class=\"dim\">{}</p>\n",
                     totals.failed > 0 ? " failed" : "", verdict, facts);
}

}  // namespace

std::string to_html(const Report& report) {
  std::vector<const FileResult*> files;
  files.reserve(report.files.size());
  for (const FileResult& file : report.files) files.push_back(&file);
  const auto passed = std::ranges::stable_partition(files, &FileResult::has_failed);

  const std::string subject =
      report.solution + (report.solution.empty() || report.problem.empty() ? "" : " on ") + report.problem;
  const std::string title = "casemill " + report.command + (subject.empty() ? "" : ": " + subject);
  if (report.command == "grade") return page(title, packages_style(), class_html(report));
  if (!report.packages.empty())
    return page(title, packages_style(),
                packages_html(report) + section("Time by stage", stage_bars(report)));
  std::string html = headline(report);
  html += section("Failures", in_groups({files.begin(), passed.begin()}, list_failures));
  std::vector warned = files;
  std::erase_if(warned, [](const FileResult* file) { return file->warnings.empty(); });
  html += section("Warnings", in_groups(warned, list_warnings));
  if (report.audit) html += section("Audit", audit_body(*report.audit));
  if (report.benchmark) {
    html += section("Scaling", scaling_chart(*report.benchmark) + table_of(scaling_table(report), "") +
                                   "<p>" + solution_comparison(*report.benchmark) + "</p>");
  }
  html += "<div class=\"pair\">\n" +
          section(report.time_limit ? "CPU time against size" : "Time against size",
                  time_against_size_chart(report)) +
          section("Time by stage", stage_bars(report)) + "</div>\n";
  return page(title, "", html + section("Files", in_groups(files, list_files)));
}

}  // namespace casemill
