#pragma once

#include <optional>
#include <string>

#include "pipeline/answers/comparison.h"
#include "pipeline/games/answer_text.h"

namespace casemill {

// Compares a stored answer file with the solver's answers as they come, and keeps count of the cases that
// differ. One thread at a time. Every member throws io::SystemError.
class AnswerComparer {
 public:
  struct Difference {
    std::uint64_t case_number = 0;  // 0 if the stored file only goes on too long.
    std::string description;
  };

  AnswerComparer(io::File stored, const GameSpec& game, const Comparison& comparison);

  void compare(const AnswerText& answers);

  // The first difference, with a count of the rest.
  [[nodiscard]] std::optional<Difference> finish();

 private:
  [[nodiscard]] bool skip_if_same(std::string_view answer);
  void compare_tokens(std::uint64_t case_number, std::string_view answer);
  void note(std::uint64_t case_number, std::string_view answer, std::size_t agreed);
  void skip_rest_of_case(std::string_view unmatched);

  io::OutputReader stored_;
  const GameSpec& game_;
  const Comparison comparison_;
  const bool has_even_answers_;  // Every answer has the same number of tokens.
  std::optional<Difference> first_;
  std::uint64_t more_ = 0;
  std::uint64_t cases_ = 0;
};

}  // namespace casemill
