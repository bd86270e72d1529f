#pragma once

#include "pipeline/answers/saved_failures.h"
#include "pipeline/checkers/checker.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/split/part_runner.h"

namespace casemill {

// A test on which a solution has failed as a whole.
struct FailedTest {
  const io::TestFile& test;
  const io::File& output;
  const CheckerResult& decision;
  const Checker& checker;
  const io::NamedPath* answer = nullptr;  // Null if there is none.
  // Computes the answer to a part of the input. Null unless the answer came from the built-in solver.
  std::function<void(io::File input, const TextSink&)> oracle;
};

// Finds the case that causes the verdict in `result`, and adds its number to the failure. Saves the case
// unless `saved` is null. The solution is run on at most `budget` parts of the input, and trouble with those
// runs only adds a note.
//
// Requires: `result` has a verdict, and exactly one failure.
// Throws:   io::Error if the case cannot be saved.
void name_failing_case(const FailedTest& failed, const PartRunner& parts, std::uint64_t budget,
                       const SavedFailures* saved, Slot& slot, FileResult& result);

}  // namespace casemill
