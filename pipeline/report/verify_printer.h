#pragma once

#include "pipeline/report/live_table.h"

namespace casemill {

// Prints the results of each package as soon as `verify` has finished it.
class VerifyPrinter final : public LiveTable {
 public:
  // With `wants_table`, the table of results is printed even where there is no terminal.
  VerifyPrinter(std::size_t packages, bool wants_table) : LiveTable(packages), wants_table_(wants_table) {}

  void on_finish(std::size_t package, PackageResult& result) override;

 private:
  bool wants_table_;
};

}  // namespace casemill
