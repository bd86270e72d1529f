#pragma once

#include <optional>
#include <string>

#include "pipeline/answers/answer_map.h"
#include "pipeline/games/answer_text.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// Compares a stored answer file with the solver's answers as they arrive, and counts the cases that differ.
// Not thread-safe. Every member throws io::SystemError.
class AnswerComparer {
 public:
  struct Difference {
    std::uint64_t case_number = 0;  // 0 if the only difference is extra text at the end of the file.
    std::string description;
  };

  // The game and the comparison must outlive the comparer.
  AnswerComparer(io::File stored, const GameSpec& game, const Comparison& comparison);

  void compare(const AnswerText& answers);

  // Returns the first difference and how many more follow. Warns in `result` if the match needed leniency.
  [[nodiscard]] std::optional<Difference> finish(FileResult& result);

 private:
  // Records a case whose answer differs after its first `agreed` bytes.
  void record(std::uint64_t case_number, std::string_view answer, std::size_t agreed);

  const std::string stored_name_;
  io::OutputReader stored_;
  const Comparison& comparison_;
  const AnswerDelimiter delimiter_;
  Comparer comparer_;
  std::optional<Difference> first_;
  std::uint64_t more_ = 0;
  std::uint64_t cases_ = 0;
};

}  // namespace casemill
