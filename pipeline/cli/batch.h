#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/base/stopwatch.h"
#include "io/suite/path_claims.h"
#include "pipeline/cli/shared_options.h"
#include "pipeline/flow/graph.h"
#include "pipeline/report/report.h"

namespace casemill::cli {

// What the commands that work on many files have in common, in the order in which they call it. Every
// member throws io::Error.
class Batch {
 public:
  enum class Verdicts { kAsErrors, kAsResults };

  // Resolves the common options and loads the problem. Writes nothing.
  Batch(std::string_view command, const Arguments& arguments);

  [[nodiscard]] const Problem* problem() const { return problem_ ? &*problem_ : nullptr; }
  [[nodiscard]] Reading reading() const;
  [[nodiscard]] int jobs() const { return report_.jobs; }

  // Claims them as read. Finding none is an error.
  void find_inputs(const std::vector<std::string>& paths);
  [[nodiscard]] std::vector<io::TestFile>& files() { return found_.files; }
  [[nodiscard]] io::PathClaims& claims() { return claims_; }

  // Once all outputs are claimed: claims the report and the log, keeps this shard's files, opens the log.
  void start();

  // Runs the graph with a progress bar, says what became of each file, and puts the results in the report.
  void run(const Stages& stages, Verdicts verdicts = Verdicts::kAsErrors);

  [[nodiscard]] Report& report() { return report_; }

  // Prints the summary, writes the report and returns the exit status.
  [[nodiscard]] Severity finish(std::string_view participle);

 private:
  void set_failures_apart(const std::string& directory);
  [[nodiscard]] std::string output_path(std::string_view option) const;

  const Arguments& arguments_;
  const io::Stopwatch stopwatch_;
  const io::Kernel& kernel_;
  std::optional<Problem> problem_;
  io::FoundTests found_;
  io::PathClaims claims_;
  Report report_;
};

// Logs a file's failures. With kAsResults a verdict is a line on standard output instead.
void announce(const FileResult& result, Batch::Verdicts verdicts);

}  // namespace casemill::cli
