#include "pipeline/report/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/staged_output.h"

namespace casemill {
namespace {

bool is_html(const std::string& path) { return io::lower_case(path).ends_with(".html"); }

}  // namespace

Totals Report::totals() const {
  Totals totals{.files = files.size()};
  for (const FileResult& file : files) {
    if (file.verdict == Verdict::kNotRun) {
      ++totals.skipped;
      continue;
    }
    totals.failed += file.has_failed() ? 1 : 0;
    totals.cases += file.cases;
    totals.bytes += file.bytes;
  }
  return totals;
}

Severity Report::severity() const {
  Severity worst = Severity::kNone;
  for (const FileResult& file : files) {
    for (const Failure& failure : file.failures) worst = std::max(worst, failure.severity);
  }
  return worst;
}

void expect_report_path(const std::string& path) {
  if (!is_html(path) && !io::lower_case(path).ends_with(".json")) {
    throw io::Error(
        fmt::format("a report's name must end in .json or .html, which {} does not", io::printable(path)));
  }
}

void remove_report(const std::string& path) {
  constexpr std::size_t kCommonStartOfPages = 256;
  const std::string empty = is_html(path) ? to_html(Report{}) : to_json(Report{});
  const std::string start =
      empty.substr(0, is_html(path) ? kCommonStartOfPages : empty.find("\"command\"") + 9);
  if (io::is_regular_file(path) && io::read_start(path, start.size()) == start &&
      std::remove(path.c_str()) != 0)
    throw io::SystemError("replace", path);
}

void write_report(const Report& report, const std::string& path) {
  io::write_file(path, is_html(path) ? to_html(report) : to_json(report));
}

}  // namespace casemill
