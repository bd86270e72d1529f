#pragma once

#include <string>

#include "pipeline/cases/walker.h"

namespace casemill {

// Rewrites a chunk's tokens in the strict format: the layout's line breaks, single spaces, LF, and canonical
// numbers. Each token is written together with the whitespace before it.
class StrictWriter : public CaseVisitor {
 public:
  StrictWriter(Walker& walker, std::string& text) : CaseVisitor({}), walker_(walker), text_(text) {}

  void on_tokens(TokenRun run, char separator, FieldType type) override;
  void on_line(std::string_view line) override;

 private:
  void write_gap(bool precedes_text);
  void write_token(std::size_t token, FieldType type);

  Walker& walker_;
  std::string& text_;
};

}  // namespace casemill
