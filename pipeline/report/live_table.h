#pragma once

#include <map>
#include <mutex>

#include "pipeline/report/status_updater.h"
#include "pipeline/result/package_result.h"

namespace casemill {

// Shows the progress of the first unfinished package's submissions on a terminal. Thread-safe.
class LiveTable : public VerifyListener {
 public:
  explicit LiveTable(std::size_t packages);

  void on_start(std::size_t package, const PackageResult& outline) override;
  void on_cell(std::size_t package, std::size_t submission, std::size_t test, Cell cell) override;
  void on_submission(std::size_t package, std::size_t submission, const SubmissionResult& result) override;
  // Prints the package's complete table, which stays on the terminal.
  void on_finish(std::size_t package, PackageResult& result) override;

 private:
  [[nodiscard]] std::string status(TerminalSize size);

  const bool is_shown_;
  const std::size_t packages_;
  std::mutex mutex_;
  std::map<std::size_t, PackageResult> in_progress_;
  StatusUpdater updater_;
};

// Formats a line per submission: its name, its tests, its verdict and its longest time. If there are more
// tests than columns, each column shows the first failure among its tests. If there are more submissions than
// rows, finished ones are hidden first. A submission is finished once its `text` is set.
[[nodiscard]] std::string table_text(const PackageResult& package, TerminalSize size, bool has_colour);

}  // namespace casemill
