#pragma once

#include "pipeline/cases/case_index.h"
#include "pipeline/run/runner.h"

namespace casemill {

// A run of the solution on some of the cases of an input. It holds no descriptor, so many can be kept at
// once.
struct PartRun {
  CaseRange range;
  io::ScratchPath input;
  io::ScratchPath output;
  RunOutcome outcome;
};

// Runs one solution on parts of one input. Calls may overlap. Every member throws io::Error.
class PartRunner {
 public:
  // `runner` and `index` must outlive this object.
  PartRunner(const Runner& runner, const CaseIndex& index) : runner_(runner), index_(index) {}

  // As Runner::run and Runner::try_once.
  [[nodiscard]] PartRun run(CaseRange range, Slot& slot, CaseFormat spelling = CaseFormat::kAsWritten) const {
    return run_by(&Runner::run, range, spelling, slot);
  }
  [[nodiscard]] PartRun try_once(CaseRange range, Slot& slot) const {
    return run_by(&Runner::try_once, range, CaseFormat::kAsWritten, slot);
  }

  [[nodiscard]] io::ScratchPath cut(CaseRange range, CaseFormat spelling) const {
    io::ScratchPath input(scratch());
    input.fill([&](const io::File& file) {
      index_.cut(range, spelling, [&](std::string_view text) { file.write(text); });
    });
    return input;
  }

  [[nodiscard]] const CaseIndex& index() const { return index_; }
  [[nodiscard]] const SolutionLimits& limits() const { return runner_.limits(); }
  [[nodiscard]] const io::ScratchDirectory& scratch() const { return runner_.scratch(); }

 private:
  [[nodiscard]] PartRun run_by(decltype(&Runner::run) method, CaseRange range, CaseFormat spelling,
                               Slot& slot) const {
    PartRun part{range, cut(range, spelling), io::ScratchPath(scratch())};
    part.output.fill([&](const io::File& file) {
      OutputFile output(scratch(), file);
      part.outcome = (runner_.*method)(part.input.open(), output, slot);
    });
    return part;
  }

  const Runner& runner_;
  const CaseIndex& index_;
};

}  // namespace casemill
