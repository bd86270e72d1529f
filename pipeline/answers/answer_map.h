#pragma once

// Maps parts of an output to the cases that they answer. Every function throws io::SystemError.

#include <cstdint>
#include <map>
#include <optional>

#include "pipeline/answers/comparison.h"
#include "pipeline/problem/problem.h"

namespace casemill {

// Finds where one case's answer ends and the next begins.
struct AnswerDelimiter {
  enum class Kind {
    kLabels,           // Each answer starts with "Case #k:".
    kLines,            // Each answer has `size` non-blank lines.
    kOpeningWords,     // An answer's first line, and no other, starts with one of `words`.
    kTokens,           // Each answer has the same number of tokens, whoever wins.
    kSolverLineCount,  // The fallback: each answer is assumed to have as many lines as the solver's.
  };

  Kind kind = Kind::kLines;
  std::uint64_t size = 1;
  std::array<std::string_view, 2> words;

  // Chooses the best delimiter for a game's answers. The game must outlive the delimiter.
  [[nodiscard]] static AnswerDelimiter of(const GameSpec& game, const Comparison& comparison);

  // Advances `output` to the answer after that of `case_number`. For a game, `output` may be inside an
  // answer, and `solver_rest` is the rest of the solver's answer. Otherwise it must be at an answer's start.
  void skip_answer(io::OutputReader& output, std::uint64_t case_number, const Comparison& comparison = {},
                   std::string_view solver_rest = "") const;
};

// Finds the offset of each case's answer in an output. This works if every case has a label, or if the number
// of lines fits the number of cases. Offsets are found on demand and cached. Not thread-safe.
class AnswerMap {
 public:
  enum class Lines { kOnePerCase, kEqualPerCase };

  // Reads `output` once. `cases` is 0 if the number is unknown, and then only labels are used.
  AnswerMap(io::File output, std::uint64_t cases, Lines lines = Lines::kOnePerCase);

  [[nodiscard]] bool is_known() const { return delimiter_.has_value(); }
  [[nodiscard]] bool has_labels() const {
    return delimiter_ && delimiter_->kind == AnswerDelimiter::Kind::kLabels;
  }
  // The number of non-blank lines.
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

  // Both require is_known(). Cases count from 1. The case after the last starts at the end of the output.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t case_number);
  [[nodiscard]] std::uint64_t case_at(std::uint64_t offset);

 private:
  using Place = std::pair<std::uint64_t, std::uint64_t>;  // A case number and its answer's offset.

  // Advances from `place` to the last case that exceeds neither limit.
  Place advance(Place place, std::uint64_t last_case, std::uint64_t last_offset);

  io::File output_;
  std::uint64_t cases_;
  std::uint64_t lines_ = 0;
  std::optional<AnswerDelimiter> delimiter_;
  std::map<std::uint64_t, std::uint64_t> starts_{{1, 0}};
};

}  // namespace casemill
