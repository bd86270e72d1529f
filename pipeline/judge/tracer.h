#pragma once

#include <functional>
#include <optional>

#include "pipeline/judge/answer_slicer.h"

namespace casemill {

// Where a verdict comes from.
struct Trace {
  enum class Kind {
    kFailsAlone,
    kFailsAfterOthers,  // The last case of the range passes alone.
    kNotReproduced,     // Only the whole run's output points at the case.
  };

  Kind kind = Kind::kFailsAlone;
  CaseRange range;
};

// Finds the case behind a verdict by running the solution on parts of the input. One thread at a time.
class Tracer {
 public:
  // Gives the answer to an input, where the built-in solver is the authority.
  using Oracle = std::function<std::string(const std::string& input)>;

  // `answer` is the whole file's, or empty if there is none. `oracle` may be null.
  Tracer(Harness& harness, const CaseIndex& index, const std::string& answer, Oracle oracle);

  // Takes about log2(cases) runs where the output does not tell. Empty if no case can be named.
  [[nodiscard]] std::optional<Trace> trace(const SolutionRun& run, const std::optional<Rejection>& rejection);

  [[nodiscard]] std::optional<io::ScratchPath> answer_to(CaseRange range, const io::ScratchPath& input);

 private:
  [[nodiscard]] std::uint64_t hint_from(const SolutionRun& run,
                                        const std::optional<Rejection>& rejection) const;
  [[nodiscard]] bool can_judge_parts() const { return oracle_ || (slicer_ && slicer_->map().is_known()); }
  [[nodiscard]] bool fails(CaseRange range);
  [[nodiscard]] std::uint64_t first_failing_prefix(std::uint64_t hint);
  [[nodiscard]] std::optional<std::uint64_t> latest_failing_start(std::uint64_t last);

  Harness& harness_;
  const CaseIndex& index_;
  std::optional<AnswerSlicer> slicer_;
  Oracle oracle_;
  Status verdict_ = Status::kOk;
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> known_;
};

}  // namespace casemill
