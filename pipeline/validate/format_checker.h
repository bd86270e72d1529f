#pragma once

#include "io/text/gaps.h"
#include "pipeline/cases/walker.h"
#include "pipeline/validate/findings.h"

namespace casemill {

// Checks that a chunk's whitespace and the spelling of its numbers follow the strict form. It rereads the
// text only for irregular tokens, and for tokens whose preceding whitespace `gaps` cannot confirm.
class FormatChecker {
 public:
  // Scans the walker's chunk into `gaps`.
  FormatChecker(Walker& walker, io::Gaps& gaps, Findings& findings);

  // These take the arguments of CaseVisitor::on_tokens and on_line.
  void check_tokens(TokenRun run, char separator, FieldType type);
  void check_line(std::string_view line);

  // The fast check for rounds. If it returns false, the tokens must be checked one at a time.
  [[nodiscard]] bool accepts(const Rounds& rounds) const {
    const std::size_t size = rounds.count * rounds.width;
    return gaps_.count_strict(rounds.first, size, rounds.breaks, rounds.width) == size;
  }

  // The fast check for flat cases. Returns how many leading cases are known to be in the strict form.
  [[nodiscard]] std::size_t count_accepted(std::span<const solvers::Slice> lists) const;

  // Requires: the walk has reached the chunk's end.
  void check_end();
  // After a failure, checks the last line read for trailing spaces. They would have been found if the chunk
  // had ended there, and the findings must not depend on where chunks end.
  void check_end_of_latest_line();

 private:
  enum class Place { kFileStart, kBetweenTokens, kFileEnd };

  [[nodiscard]] Place next_place() const {
    return walker_.cursor().tokens == 0 ? Place::kFileStart : Place::kBetweenTokens;
  }
  // Returns the offset of the whitespace before a token, or of the whitespace after the last token.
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
  std::size_t line_end_ = 0;  // The end of the last line field.
};

}  // namespace casemill
