#include "pipeline/answers/spacing.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/base/ascii.h"
#include "io/base/quoting.h"

namespace casemill {
namespace {

// Consumes a run of whitespace, or of other bytes if `of_spaces` is false, and passes it to `take` in pieces.
template <class Take>
void take_run(io::OutputReader& reader, bool of_spaces, Take take) {
  for (std::string_view text = reader.peek(1); !text.empty(); text = reader.peek(1)) {
    const auto* const end =
        std::ranges::find_if(text, [&](char byte) { return io::is_space(byte) != of_spaces; });
    take(std::string_view(text.begin(), end));
    reader.consume(end - text.begin());
    if (end != text.end()) return;
  }
}

// The bytes that do not count at the end of a line.
std::string_view ignored_by(Spacing spacing) {
  return spacing == Spacing::kIgnoreLineEnds ? " \t\r" : spacing == Spacing::kIgnoreReturns ? "\r" : "";
}

// Reads the next run of whitespace into `gap`, leaving out what `spacing` ignores. A longer result than
// `longest` is cut to that length.
void read_gap(io::OutputReader& reader, Spacing spacing, std::size_t longest, std::string& gap) {
  const std::string_view ignored = ignored_by(spacing);
  bool is_cut = false;  // A byte has been dropped that no line end could remove.
  bool is_line_empty = reader.offset() == 0;
  std::size_t lines_end = 0;  // In `gap`, after the last line that is not empty.
  const auto append = [&](char space) {
    if (gap.size() < longest) return gap.push_back(space);
    is_cut |= ignored.find(space) == std::string_view::npos;
  };
  const auto end_line = [&] {
    if (!is_cut) gap.erase(gap.find_last_not_of(ignored) + 1);
    append('\n');
    if (!std::exchange(is_line_empty, true)) lines_end = gap.size();
  };
  gap.clear();
  take_run(reader, true, [&](std::string_view spaces) {
    for (const char space : spaces) {
      if (space == '\n') {
        end_line();
      } else if (spacing != Spacing::kSameLines) {
        append(space);
        is_line_empty &= space == '\r';
      }
    }
  });
  if (!reader.peek(1).empty()) return;
  if (spacing == Spacing::kSameLines) gap.clear();
  if (spacing == Spacing::kIgnoreReturns && !gap.ends_with('\n') && reader.offset() > 0) end_line();
  if (spacing == Spacing::kIgnoreLineEnds) {
    end_line();
    gap.resize(lines_end);
  }
}

}  // namespace

std::optional<std::string> compare_spacing(io::OutputReader& expected, io::OutputReader& found,
                                           Spacing spacing) {
  if (spacing == Spacing::kFree) return {};
  constexpr std::size_t kEnoughToQuote = 64;
  std::string ours;
  std::string theirs;
  for (std::uint64_t line = 1;; line += std::ranges::count(ours, '\n')) {
    read_gap(expected, spacing, SIZE_MAX, ours);
    read_gap(found, spacing, ours.size() + kEnoughToQuote, theirs);
    if (ours != theirs)
      return fmt::format("expected the spacing {}, found {} on line {}", io::quote(ours), io::quote(theirs),
                         line);
    if (expected.peek(1).empty()) return {};
    for (io::OutputReader* reader : {&expected, &found}) take_run(*reader, false, [](std::string_view) {});
  }
}

}  // namespace casemill
