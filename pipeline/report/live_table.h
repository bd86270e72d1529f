#pragma once

#include <map>
#include <mutex>

#include "pipeline/report/status_painter.h"
#include "pipeline/result/package_result.h"

namespace casemill {

// Shows on a terminal how far the submissions of the first unfinished package have come. Calls may overlap.
class LiveTable : public VerifyListener {
 public:
  explicit LiveTable(std::size_t packages);

  void on_start(std::size_t package, const PackageResult& outline) override;
  void on_cell(std::size_t package, std::size_t submission, std::size_t test, Cell cell) override;
  void on_submission(std::size_t package, std::size_t submission, const SubmissionResult& result) override;
  // Leaves its whole table on the terminal.
  void on_finish(std::size_t package, PackageResult& result) override;

 private:
  [[nodiscard]] std::string status(TerminalSize size);

  const bool is_shown_;
  const std::size_t packages_;
  std::mutex mutex_;
  std::map<std::size_t, PackageResult> under_way_;
  StatusPainter painter_;
};

// A line for each submission, narrower than the terminal: its name, its tests, its verdict and its longest
// time. Where tests outnumber the columns, each column shows the first failure among its tests. If there are
// more submissions than rows, the finished ones give way. One is unfinished while it has no text.
[[nodiscard]] std::string table_text(const PackageResult& package, TerminalSize size, bool has_colour);

}  // namespace casemill
