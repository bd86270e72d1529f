#pragma once

// Which part of an output answers which case. All of this throws io::SystemError.

#include <cstdint>
#include <map>
#include <optional>

#include "pipeline/answers/comparison.h"
#include "pipeline/problem/problem.h"

namespace casemill {

// How one case's answer is told from the next.
struct AnswerDelimiter {
  enum class Kind {
    kLabels,           // Each starts with its "Case #k:".
    kLines,            // Each has `size` lines with text.
    kOpeningWords,     // Each starts with one of `words`, and none of its later lines does.
    kTokens,           // Each has as many tokens as the solver's answer, whoever wins.
    kSolverLineCount,  // For want of anything better: each is taken to have as many lines as the solver's.
  };

  Kind kind = Kind::kLines;
  std::uint64_t size = 1;
  std::array<std::string_view, 2> words;

  // For what a game prints. The game must outlive the division.
  [[nodiscard]] static AnswerDelimiter of(const GameSpec& game, const Comparison& comparison);

  // Moves `output` from within the answer to `case_number` to the next one. For a game, `solver_rest` is the
  // solver's own answer from that place on. Otherwise `output` must stand at the answer's start.
  void skip_answer(io::OutputReader& output, std::uint64_t case_number, const Comparison& comparison = {},
                   std::string_view solver_rest = "") const;
};

// Where each case's answer starts in a whole output, if the output shows it: every case has a label, or there
// are just enough lines for the cases. It keeps only the places that it has been asked for, and reads on from
// the nearest. One thread at a time.
class AnswerMap {
 public:
  enum class Lines { kOneACase, kEvenlyMany };

  // Reads `output` once, as it is. `cases` may be 0 for unknown, and then only labels tell.
  AnswerMap(io::File output, std::uint64_t cases, Lines lines = Lines::kOneACase);

  [[nodiscard]] bool is_known() const { return delimiter_.has_value(); }
  [[nodiscard]] bool has_labels() const {
    return delimiter_ && delimiter_->kind == AnswerDelimiter::Kind::kLabels;
  }
  // Those with text.
  [[nodiscard]] std::uint64_t lines() const { return lines_; }

  // Both require is_known(). Cases count from 1, and the one past the last starts at the end.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t case_number);
  [[nodiscard]] std::uint64_t case_at(std::uint64_t offset);

 private:
  using Place = std::pair<std::uint64_t, std::uint64_t>;  // A case, and where its answer starts.

  // Goes on from `place` to the last case that is within both limits.
  Place advance(Place place, std::uint64_t last_case, std::uint64_t last_offset);

  io::File output_;
  std::uint64_t cases_;
  std::uint64_t lines_ = 0;
  std::optional<AnswerDelimiter> delimiter_;
  std::map<std::uint64_t, std::uint64_t> starts_{{1, 0}};
};

}  // namespace casemill
