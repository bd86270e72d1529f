#pragma once

#include "io/text/gaps.h"
#include "pipeline/cases/walker.h"
#include "pipeline/validate/findings.h"

namespace casemill {

// Compares a chunk's bytes with the strict form: what stands between tokens, and how numbers are spelled.
// Only the tokens that `gaps` leaves in doubt, and irregular ones, are looked at in the text.
class FormatChecker {
 public:
  // Reads the walker's chunk into `gaps`.
  FormatChecker(Walker& walker, io::Gaps& gaps, Findings& findings);

  // As CaseVisitor's on_tokens and on_line.
  void check_tokens(TokenRun run, char separator, FieldType type);
  void check_line(std::string_view line);

  // Whether these rounds are surely in the strict form.
  [[nodiscard]] bool accepts(const Rounds& rounds) const {
    const std::size_t size = rounds.count * rounds.width;
    return gaps_.count_usual(rounds.first, size, rounds.breaks, rounds.width) == size;
  }

  // How many of these flat cases, from the first on, surely are.
  [[nodiscard]] std::size_t count_accepted(std::span<const solvers::Slice> lists) const;

  // Requires: the walk has reached the chunk's end.
  void check_end();
  // After a failure, checks for spaces at the end of the line read last. They would have been found had the
  // chunk ended there, and findings must not depend on where chunks end.
  void check_end_of_latest_line();

 private:
  enum class Place { kFileStart, kBetweenTokens, kFileEnd };

  [[nodiscard]] Place next_place() const {
    return walker_.cursor().tokens == 0 ? Place::kFileStart : Place::kBetweenTokens;
  }
  // Where the gap before a token, or after the last, begins.
  [[nodiscard]] std::size_t start_of_gap(std::size_t token);
  void check_token(std::size_t token, std::uint64_t line_ends, Place place, FieldType type);
  void check_gap(std::size_t begin, std::size_t end, std::uint64_t line_ends, Place place);
  void check_blanks(std::size_t begin, std::size_t end, bool starts_line, bool ends_line);
  void check_spelling(std::string_view number, std::size_t offset);
  void add(Violation violation, std::size_t offset, std::string_view token = {});

  Walker& walker_;
  io::Gaps& gaps_;
  Findings& findings_;
  const std::string_view text_;
  std::size_t line_end_ = 0;  // Of the latest line field.
};

}  // namespace casemill
