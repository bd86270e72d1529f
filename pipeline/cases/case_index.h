#pragma once

#include <cstdint>
#include <vector>

#include "io/files/test_file.h"
#include "pipeline/cases/case_range.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {

enum class CaseFormat {
  kAsWritten,  // Copy the input's own bytes, since a solution's behaviour may depend on them.
  kStrict,     // Use the strict format that `validate` requires.
};

// Extracts ranges of cases from an input. It records the offset of one case per chunk, and later resumes
// reading from the nearest such mark. Memory: 16 bytes per 256 KiB of input.
//
// Thread-safe. Every member throws the same exceptions as walk_serially.
class CaseIndex {
 public:
  // Reads the input once. Requires: the input is a regular file, and the layout outlives the index.
  CaseIndex(io::NamedPath input, const Reading& reading);

  [[nodiscard]] std::uint64_t cases() const { return cases_; }
  [[nodiscard]] bool is_bracketed() const { return is_bracketed_; }
  // False if a subset of the cases would be invalid input: the layout needs all cases, or they are bracketed.
  [[nodiscard]] bool can_cut() const { return !is_bracketed_ && !layout().needs_all_cases(); }

  // Passes `write` a complete input that holds the cases in `range`. If the layout needs all cases, a single
  // case is repeated to reach the required number.
  //
  // Requires: can_cut(), or the range is all cases, or it is one case and the spelling is strict.
  void cut(CaseRange range, CaseFormat spelling, const TextSink& write) const;

  // Splits `range` into at most `parts` ranges of about equal size in bytes. Requires: can_cut().
  [[nodiscard]] std::vector<CaseRange> divide(CaseRange range, std::uint64_t parts) const;

 private:
  // The offset of a case's first token. The mark after the last case is at the terminator or the file's end.
  struct Mark {
    std::uint64_t case_number = 0;
    std::uint64_t offset = 0;
  };
  struct Header {
    std::string text;
    // The offset in `text` at which to insert the number of cases, if the header has it.
    std::size_t count_at = 0;
    Cursor cursor;  // Holds the header's values, for resuming at a mark.
  };
  class Marker;
  class HeaderWriter;

  [[nodiscard]] const Layout& layout() const { return *reading_.layout; }
  void read_header();
  // Returns the text that precedes the cases in an input with `cases` cases.
  [[nodiscard]] std::string opening(std::uint64_t cases) const;
  // Walks from the last mark that satisfies `is_early`. `visit` also gets the base of the walker's offsets.
  void walk_from(const std::function<bool(Mark)>& is_early,
                 const std::function<bool(Walker&, std::uint64_t)>& visit) const;
  // Returns the last case that satisfies `is_early`, and the next one. Requires: the final mark does not.
  [[nodiscard]] std::pair<Mark, Mark> find_boundary(const std::function<bool(Mark)>& is_early) const;
  [[nodiscard]] std::uint64_t start_of(std::uint64_t case_number) const;
  void copy_cases(CaseRange range, const TextSink& write) const;
  void rewrite_cases(CaseRange range, const TextSink& write) const;

  io::NamedPath input_;
  Reading reading_;
  std::vector<Mark> marks_;  // Empty if reading cannot resume mid-file, as in UTF-16.
  Header header_;
  std::uint64_t cases_ = 0;
  std::uint64_t size_ = 0;
  bool is_bracketed_ = false;
};

}  // namespace casemill
