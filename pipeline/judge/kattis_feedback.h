#pragma once

#include "pipeline/judge/checker.h"

namespace casemill {

// The directory through which a Kattis output validator reports on one test. Every member throws io::Error.
class KattisFeedback {
 public:
  // `scratch` must outlive it.
  explicit KattisFeedback(const io::ScratchDirectory& scratch) : scratch_(scratch), directory_(scratch) {}

  // CMD input answer feedback/ ARGUMENTS...
  [[nodiscard]] ToolRun prepare(const Program& validator, const std::string& input, const std::string& answer,
                                const io::CommandLine& arguments) const;

  // What such a run has decided. Throws if the validator has failed.
  [[nodiscard]] Ruling ruling(const io::RunResult& result) const;

  // Moves out the input that it has left for another pass, if any.
  [[nodiscard]] std::optional<io::ScratchPath> take_next_input() const;

 private:
  [[nodiscard]] std::optional<std::string> read(std::string_view name) const;
  [[nodiscard]] std::optional<double> read_score(std::string_view name) const;

  const io::ScratchDirectory& scratch_;
  FreshDirectory directory_;
};

}  // namespace casemill
