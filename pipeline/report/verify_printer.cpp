#include "pipeline/report/verify_printer.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/termination.h"
#include "io/base/wording.h"
#include "pipeline/report/log.h"
#include "pipeline/report/package_summary.h"

namespace casemill {
namespace {

void detail_tests(const PackageResult& package, const SubmissionResult& submission) {
  for (std::size_t test = 0; log::wants_details() && test < submission.cells.size(); ++test) {
    if (const Cell& cell = submission.cells[test]; cell.was_run())
      log::detail(io::printable(fmt::format("{}: {} on {}: {}, {}", package.name, submission.file,
                                            package.tests[test], name_of(cell.verdict),
                                            io::duration(cell.cpu_seconds))));
  }
}

}  // namespace

void VerifyPrinter::on_finish(std::size_t package, PackageResult& result) {
  io::block_if_terminating();
  try {
    log::print_result(result_lines(result));
  } catch (...) {
    result.errors.push_back({"casemill", current_failure().message});
  }
  LiveTable::on_finish(package, result);
  if (wants_table_ && !log::shows_progress())
    log::requested_lines(table_text(result, {.columns = 100, .rows = SIZE_MAX}, false));
  const std::string name = io::printable(result.name);
  for (const SubmissionResult& submission : result.submissions) detail_tests(result, submission);
  for (const std::string& warning : result.warnings) log::warning(name, warning);
  for (const Diagnostic& error : result.errors) log::error(error.place, error.message);
  if (!result.tests.empty()) log::lines(fmt::format("{}: {}\n", name, package_summary(result)));
  if (result.time_limit) log::lines(fmt::format("{}: {}\n", name, time_limit_text(result)));
}

}  // namespace casemill
