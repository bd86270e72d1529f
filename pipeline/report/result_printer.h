#pragma once

#include <cstdint>
#include <map>

#include "pipeline/result/file_result.h"

namespace casemill {

// Where verdicts go: to the log like any other failure, or to standard output as tab-separated lines.
enum class Verdicts { kAsErrors, kAsResults };

// Prints the result of each file. One thread at a time.
class ResultPrinter {
 public:
  explicit ResultPrinter(Verdicts verdicts) : verdicts_(verdicts) {}

  // If a verdict cannot be printed, that becomes another failure of the file.
  void announce(FileResult& result);

  // Says how many warnings and repeated errors were not shown. One cause can produce hundreds.
  void finish() const;

 private:
  void log_failure(const FileResult& result, const Failure& failure);
  void warn(const std::string& place, const std::string& warning);

  Verdicts verdicts_;
  std::uint64_t warnings_ = 0;
  std::map<std::string_view, std::uint64_t> errors_by_kind_;
};

}  // namespace casemill
