#pragma once

#include "pipeline/checkers/checker.h"

namespace casemill {

// The directory through which a Kattis output validator reports on one test. Every member throws io::Error.
class KattisFeedback {
 public:
  // `scratch` must outlive it.
  explicit KattisFeedback(const io::ScratchDirectory& scratch) : scratch_(scratch), directory_(scratch) {}

  // A run of the validator, as: CMD input answer feedback/ ARGUMENTS... It has no standard input yet.
  [[nodiscard]] ToolRun prepare(const Program& validator, const CheckerChoice& choice,
                                const CheckerFiles& files) const;

  // The decision of such a run. Throws if the validator itself has failed.
  [[nodiscard]] CheckerResult decision(const io::RunResult& result) const;

  // Takes the input that the validator has written for another pass, if there is one.
  [[nodiscard]] std::optional<io::ScratchPath> take_next_input() const;

 private:
  [[nodiscard]] std::optional<std::string> read(std::string_view name) const;
  [[nodiscard]] std::optional<double> read_score(std::string_view name) const;

  const io::ScratchDirectory& scratch_;
  FreshDirectory directory_;
};

}  // namespace casemill
