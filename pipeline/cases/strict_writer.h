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

  void on_tokens(TokenRun run, char separator, bool is_word) override;

 protected:
  Walker& walker_;

 private:
  std::string& text_;
};

// One case of an input as a whole input of its own, in the strict form. Where the layout fixes the number
// of cases, it is repeated that often.
//
// Requires: the input has that case. Throws as walk_serially does.
[[nodiscard]] std::string extract_case(io::File input, const Reading& reading, std::uint64_t case_number);

// How often extract_case repeats its case.
[[nodiscard]] inline std::uint64_t extracted_copies(const Layout& layout) {
  return layout.framing == Framing::kFixed ? layout.fixed_cases : 1;
}

}  // namespace casemill
