#pragma once

#include <cstdint>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/cases/case_range.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {

enum class Spelling {
  kAsWritten,  // With the input's own bytes, on which a solution may depend.
  kStrict,     // In the form that `validate` wants.
};

// Cuts cases out of an input. It marks where one case in each chunk starts, and later reads on from the
// nearest mark, so it takes 16 bytes for every 256 KiB of input.
//
// Calls may overlap. Every member throws as walk_serially does.
class CaseIndex {
 public:
  // Reads the input once. Requires: it is a regular file. The layout must outlive the index.
  CaseIndex(io::NamedPath input, const Reading& reading);

  [[nodiscard]] std::uint64_t cases() const { return cases_; }
  [[nodiscard]] bool is_bracketed() const { return is_bracketed_; }
  // False where a part would not be a valid input: the layout needs all cases, or they are bracketed.
  [[nodiscard]] bool can_cut() const { return !is_bracketed_ && !layout().needs_all_cases(); }

  // Writes a whole input that holds those cases, in pieces. Where the layout needs all cases, a single one is
  // repeated to make up their number.
  //
  // Requires: can_cut(), or the range is all cases, or it is one case and the spelling is strict.
  void cut(CaseRange range, Spelling spelling, const TextSink& write) const;

  // Up to `parts` runs of about equal size in bytes, which together are `range`. Requires: can_cut().
  [[nodiscard]] std::vector<CaseRange> divide(CaseRange range, std::uint64_t parts) const;

 private:
  // Where a case's first token stands. The case after the last starts at the terminator, or at the end.
  struct Mark {
    std::uint64_t case_number = 0;
    std::uint64_t offset = 0;
  };
  struct Header {
    std::string text;
    std::size_t count_at = 0;  // Where the number of cases goes, if the header has it.
    Cursor cursor;             // With its values, for reading on from a mark.
  };
  class Marker;
  class HeaderWriter;

  [[nodiscard]] const Layout& layout() const { return *reading_.layout; }
  void read_header();
  // All that precedes that many cases.
  [[nodiscard]] std::string opening(std::uint64_t cases) const;
  // Walks from the last mark that `is_early`, and passes `visit` the offset from which the walker counts.
  void walk_from(const std::function<bool(Mark)>& is_early,
                 const std::function<bool(Walker&, std::uint64_t)>& visit) const;
  // The last case that `is_early`, and the one after it. Requires: the end of the cases is not early.
  [[nodiscard]] std::pair<Mark, Mark> find_boundary(const std::function<bool(Mark)>& is_early) const;
  [[nodiscard]] std::uint64_t start_of(std::uint64_t case_number) const;
  void copy_cases(CaseRange range, const TextSink& write) const;
  void rewrite_cases(CaseRange range, const TextSink& write) const;

  io::NamedPath input_;
  Reading reading_;
  std::vector<Mark> marks_;  // Empty where reading cannot start in the middle, as in UTF-16.
  Header header_;
  std::uint64_t cases_ = 0;
  std::uint64_t size_ = 0;
  bool is_bracketed_ = false;
};

}  // namespace casemill
