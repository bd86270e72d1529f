#pragma once

#include "pipeline/cases/walker.h"
#include "pipeline/validate/findings.h"

namespace casemill {

// Compares a chunk's bytes with the strict form: what stands between tokens, and how numbers are spelled.
class FormChecker {
 public:
  FormChecker(Walker& walker, Findings& findings);

  // As CaseVisitor::on_tokens.
  void check_tokens(TokenRun run, char separator, bool is_word);

  // Requires: the walk has reached the chunk's end.
  void check_end();

 private:
  enum class Place { kFileStart, kBetweenTokens, kFileEnd };

  void check_token(std::uint64_t line_ends, Place place, bool is_word);
  void check_gap(std::size_t end, std::uint64_t line_ends, Place place);
  void check_blanks(std::size_t begin, std::size_t end, bool starts_line, bool ends_line);
  void check_spelling(std::string_view number, std::size_t offset);
  void add(Flaw flaw, std::size_t offset, std::string_view token = {});

  Walker& walker_;
  Findings& findings_;
  const std::string_view text_;
  std::size_t at_ = 0;  // The end of the latest token.
};

}  // namespace casemill
