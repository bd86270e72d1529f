#pragma once

#include <map>
#include <optional>

#include "pipeline/answers/answer_map.h"
#include "pipeline/split/part_runner.h"

namespace casemill {

// Cuts the answers to some cases out of a whole file's answer. Where an AnswerMap cannot tell how that
// divides into cases, the solution is asked, since it is right on most of them.
//
// Say that three cases have the answers "a b", "c d e" and "f", and that the solution gets case 2 wrong.
//   Run on case 1, it prints "a b". The answer starts with that, so case 2 starts at "c".
//   Run on case 3, it prints "f". The answer ends with that, so case 2 ends after "e".
// If case 3 were wrong too, the second step would fail, and the end of case 2 would be a guess from the
// number of lines that the solution prints.
//
// One thread at a time. Every member throws io::Error.
class AnswerSlicer {
 public:
  // `comparison` is null if a checker program judges, because a right output may then differ from the answer.
  // Everything but `answer` must outlive the slicer.
  AnswerSlicer(const PartRunner& parts, Slot& slot, const io::NamedPath& answer,
               const Comparison* comparison);

  [[nodiscard]] AnswerMap& map() { return map_; }

  // Whether the solution is wrong on any of the cases 1 to `last`. This works even if the answer cannot be
  // sliced.
  [[nodiscard]] bool goes_wrong_by(std::uint64_t last);

  // The answers to these cases, with labels renumbered from 1. Empty if either end cannot be found.
  [[nodiscard]] std::optional<io::ScratchPath> slice(CaseRange range);

 private:
  using Offset = std::optional<std::uint64_t>;

  [[nodiscard]] Offset start_of(std::uint64_t case_number);
  [[nodiscard]] Offset end_of(std::uint64_t case_number);
  [[nodiscard]] Offset guess_end_of(std::uint64_t case_number);
  [[nodiscard]] Offset start_from_behind(std::uint64_t case_number);
  [[nodiscard]] Offset match_at(std::uint64_t offset, const PartRun& run) const;
  [[nodiscard]] PartRun run(CaseRange range) const { return parts_.run(range, slot_); }
  [[nodiscard]] io::File answer_from(std::uint64_t offset) const { return answer_.open().read_from(offset); }

  const PartRunner& parts_;
  Slot& slot_;
  const Comparison comparison_;
  const std::uint64_t cases_;
  const io::ScratchPath answer_;  // Decoded as it is for comparing, so a Mismatch's offsets hold in it.
  const std::uint64_t size_;
  AnswerMap map_;
  std::optional<std::uint64_t> tokens_;
  std::map<std::uint64_t, Offset> starts_;
  std::map<std::uint64_t, Offset> starts_from_behind_;
};

}  // namespace casemill
