#pragma once

#include <map>
#include <optional>

#include "pipeline/answers/output_map.h"
#include "pipeline/judge/case_index.h"
#include "pipeline/judge/harness.h"

namespace casemill {

// Cuts the answers to a run of cases out of a whole file's answer.
//
// Where the answer does not show how it divides into cases, the solution itself is asked: its output for
// the first k cases, if right, is exactly as long as their answers. One thread at a time.
class AnswerSlicer {
 public:
  AnswerSlicer(Harness& harness, const CaseIndex& index, const std::string& answer);

  // Whether the answer shows its cases by itself.
  [[nodiscard]] const OutputMap& map() const { return map_; }

  // Where the answer to that case starts. Empty if the solution goes wrong before it.
  [[nodiscard]] std::optional<std::uint64_t> start_of(std::uint64_t case_number);

  // Whether the answer to that case goes on where the solution's output for it stops.
  [[nodiscard]] bool is_cut_short(std::uint64_t case_number);

  [[nodiscard]] std::optional<io::ScratchPath> slice(CaseRange range);

 private:
  [[nodiscard]] std::optional<std::uint64_t> end_of(std::uint64_t case_number);
  [[nodiscard]] std::optional<std::uint64_t> guess_end_of(std::uint64_t case_number);
  [[nodiscard]] std::optional<std::uint64_t> start_from_behind(std::uint64_t case_number);
  [[nodiscard]] std::optional<std::uint64_t> match_at(std::uint64_t offset, const SolutionRun& run) const;
  [[nodiscard]] bool leaves_enough_lines(std::uint64_t offset, std::uint64_t case_number) const;
  [[nodiscard]] SolutionRun run(CaseRange range) const;
  [[nodiscard]] io::File answer_from(std::uint64_t offset) const;

  Harness& harness_;
  const CaseIndex& index_;
  const io::ScratchPath answer_;  // In plain UTF-8, so that offsets into it are those of its text.
  const std::uint64_t size_;
  const OutputMap map_;
  std::map<std::uint64_t, std::optional<std::uint64_t>> starts_;
  std::map<std::uint64_t, std::optional<std::uint64_t>> ends_;
};

}  // namespace casemill
