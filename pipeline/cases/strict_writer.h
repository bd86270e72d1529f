#pragma once

#include <cstdint>
#include <string>

#include "pipeline/cases/walker.h"

namespace casemill {

// Writes a chunk's tokens again in the strict form: the layout's own lines, single spaces, LF, and numbers
// in their plainest spelling. Each token comes with what precedes it.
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
