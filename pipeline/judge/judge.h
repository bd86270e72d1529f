#pragma once

#include <memory>
#include <vector>

#include "pipeline/flow/graph.h"
#include "pipeline/judge/suite.h"

namespace casemill {

struct Judgement {
  // A row for each submission, with a result for each test. One that does not compile has that verdict on
  // all.
  std::vector<std::vector<FileResult>> table;
  std::vector<StageTime> stages;
};

// Runs a suite's submissions on its tests, up to `jobs` at a time. A failing test never stops the others, and
// nothing but the timings depends on `jobs`. One thread at a time.
class Judge {
 public:
  // Builds the programs side by side, and puts a copy in the place of each test that is a pipe. What the
  // suite points to must outlive the judge.
  //
  // Throws: io::Error if a program cannot be found, or the checker does not compile.
  Judge(Suite suite, int jobs);

  // One for each submission.
  [[nodiscard]] std::span<const Build> builds() const {
    return std::span(builds_).first(suite_.submissions.size());
  }

  // `progress` hears the results row by row. It hears of a test again if a later run changes its files.
  [[nodiscard]] Judgement run(const Task& task, const Progress& progress = {});

 private:
  [[nodiscard]] std::vector<std::optional<Runner>> make_runners(const Task& task) const;

  const Suite suite_;
  io::ScratchDirectory scratch_;
  Scheduler scheduler_;
  std::vector<Build> builds_;  // The checker's comes last.
  double building_seconds_ = 0;
  std::unique_ptr<Checker> checker_;
};

}  // namespace casemill
