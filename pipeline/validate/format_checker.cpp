#include "pipeline/validate/format_checker.h"

#include "io/base/quoting.h"
#include "io/text/real_number.h"

namespace casemill {

FormatChecker::FormatChecker(Walker& walker, io::Gaps& gaps, Findings& findings)
    : walker_(walker), gaps_(gaps), findings_(findings), text_(walker.chunk().text) {
  gaps.read(text_, walker.tokens(), walker.kernel());
  const io::TextChunk& chunk = walker.chunk();
  if (chunk.offset > 0) return;
  if (chunk.encoding != io::Encoding::kPlain)
    add(chunk.encoding == io::Encoding::kUtf8WithMark ? Violation::kByteOrderMark : Violation::kUtf16, 0);
  if (chunk.is_bracketed) add(Violation::kBracketedLists, 0);
}

void FormatChecker::check_tokens(TokenRun run, char separator, FieldType type) {
  if (walker_.chunk().is_bracketed) return;
  const std::uint64_t line_ends = walker_.cursor().line_ends;
  // Irregular numbers are never passed in bulk, so only a run's first token can be irregular.
  const bool is_irregular =
      type != FieldType::kWord && (walker_.tokens().form(run.first) & io::Form::kIrregular) != 0;
  if (is_irregular || !gaps_.is_usual(run.first, line_ends))
    check_token(run.first, line_ends, next_place(), type);
  const std::uint64_t breaks = separator == '\n' ? 1 : 0;
  for (std::size_t token = run.first + 1, end = run.first + run.size; token < end; ++token) {
    token += gaps_.count_strict(token, end - token, breaks, 1);
    if (token < end) check_token(token, breaks, Place::kBetweenTokens, type);
  }
}

std::size_t FormatChecker::count_accepted(std::span<const solvers::Slice> lists) const {
  const Layout& layout = walker_.layout();
  if (!layout.flat->breaks || walker_.cursor().line_ends != 1) return 0;
  const std::size_t singles = layout.flat->singles;
  const bool has_list = layout.header_fields + singles < layout.fields.size();
  const std::uint64_t list_breaks =
      layout.step_of(layout.fields.size() - 1).one_per_line ? ~std::uint64_t{0} : 0;
  // One comparison checks the first 64 tokens of a case.
  const std::uint64_t breaks = *layout.flat->breaks | list_breaks << singles << 1;
  const auto is_accepted = [&](solvers::Slice list) {
    const std::size_t first = list.first - singles;
    const std::size_t size = singles + list.size;
    return (list.size > 0 || !has_list) && gaps_.are_strict(first, std::min<std::size_t>(size, 64), breaks) &&
           (size <= 64 || gaps_.count_strict(first + 64, size - 64, list_breaks, 64) == size - 64);
  };
  return std::ranges::find_if_not(lists, is_accepted) - lists.begin();
}

void FormatChecker::check_line(std::string_view line) {
  const std::size_t begin = line.data() - text_.data();
  const std::uint64_t line_ends = walker_.cursor().line_ends;
  // An empty line field after a token has no separator before it, so any space there is a trailing space.
  if (line.empty() && line_ends == 0 && next_place() == Place::kBetweenTokens) return;
  check_gap(start_of_gap(walker_.next_token()), begin, line_ends, next_place());
  line_end_ = begin + line.size();
}

std::size_t FormatChecker::start_of_gap(std::size_t token) {
  if (token == 0) return line_end_;
  const io::Tokens& tokens = walker_.tokens();
  return tokens.has_offsets() ? std::max(tokens.end_of(token - 1), line_end_)
                              : io::skip_token(text_, gaps_.offset_of(token - 1));
}

void FormatChecker::check_token(std::size_t token, std::uint64_t line_ends, Place place, FieldType type) {
  const std::size_t gap = start_of_gap(token);
  const std::size_t begin = io::skip_separators(text_, gap);
  check_gap(gap, begin, line_ends, place);
  if (type != FieldType::kWord)
    check_spelling(text_.substr(begin, io::skip_token(text_, begin) - begin), begin);
}

void FormatChecker::check_gap(std::size_t begin, std::size_t end, std::uint64_t line_ends, Place place) {
  std::uint64_t seen = 0;
  std::size_t blanks = begin;
  for (std::size_t at = begin; at < end; ++at) {
    if (text_[at] != '\n' && text_[at] != '\r') continue;
    check_blanks(blanks, at, false, true);
    if (++seen > line_ends)
      add(seen == 1 && place == Place::kBetweenTokens ? Violation::kBrokenLine : Violation::kBlankLine, at);
    if (text_[at] == '\r') {
      const bool is_pair = at + 1 < end && text_[at + 1] == '\n';
      add(is_pair ? Violation::kCrlf : Violation::kCr, at);
      at += is_pair ? 1 : 0;
    }
    blanks = at + 1;
  }
  check_blanks(blanks, end, seen > 0 || place == Place::kFileStart, place == Place::kFileEnd);
  if (seen >= line_ends) return;
  findings_.missing_line_ends += line_ends - seen;
  if (seen > 0 || place == Place::kFileStart) return add(Violation::kMissingEmptyLine, end);
  add(place == Place::kFileEnd ? Violation::kMissingFinalNewline : Violation::kMissingLineEnd,
      place == Place::kFileEnd ? end : begin);
}

void FormatChecker::check_blanks(std::size_t begin, std::size_t end, bool starts_line, bool ends_line) {
  std::size_t count = 0;
  for (std::size_t at = begin; at < end; at += io::separator_at(text_, at)) {
    if (text_[at] == '\t') {
      add(Violation::kTab, at);
    } else if (text_[at] != ' ') {
      add(io::is_space(text_[at]) ? Violation::kFormFeed : Violation::kNoBreakSpace, at);
    }
    if (++count == 2 && !starts_line && !ends_line) add(Violation::kDoubleSpace, at);
  }
  if (count > 0 && (starts_line || ends_line))
    add(ends_line ? Violation::kTrailingSpace : Violation::kLeadingSpace, begin);
}

void FormatChecker::check_spelling(std::string_view number, std::size_t offset) {
  const std::string_view digits = number.substr(number[0] == '+' || number[0] == '-' ? 1 : 0);
  if (number[0] == '+') add(Violation::kPlusSign, offset, number);
  if (digits.size() > 1 && digits[0] == '0' && io::is_digit(digits[1]))
    add(Violation::kLeadingZero, offset, number);
  if (number[0] != '-' && std::ranges::all_of(digits, io::is_digit)) return;
  const io::RealNumber real = io::RealNumber::parse(number).value();
  if (number[0] == '-' && !real.is_negative) add(Violation::kNegativeZero, offset, number);
  if (!real.is_fixed_point) add(Violation::kNotFixedPoint, offset, number);
}

void FormatChecker::check_end() {
  const io::TextChunk& chunk = walker_.chunk();
  const Cursor& cursor = walker_.cursor();
  if (chunk.is_bracketed) return;
  if (!chunk.is_last) {
    // In the strict form a chunk ends with a token or a line field.
    if (!text_.empty() && io::separator_at(text_, text_.size() - 1) > 0)
      check_gap(start_of_gap(walker_.tokens().size()), text_.size(), 0, Place::kFileEnd);
    return;
  }
  check_gap(start_of_gap(walker_.tokens().size()), text_.size(), cursor.line_ends, Place::kFileEnd);
  if (chunk.had_ctrl_z) add(Violation::kCtrlZ, text_.size());
  if (walker_.layout().framing == Framing::kZero && cursor.phase != Cursor::Phase::kAfterCases)
    add(Violation::kMissingTerminator, text_.size());
}

void FormatChecker::check_end_of_latest_line() {
  if (!walker_.layout().has_lines()) return;
  const std::size_t gap = start_of_gap(walker_.next_token());
  const std::size_t line_end = text_.find_first_of("\r\n", gap);
  if (gap > 0 && line_end < io::skip_separators(text_, gap)) check_blanks(gap, line_end, false, true);
}

void FormatChecker::add(Violation violation, std::size_t offset, std::string_view token) {
  findings_.add(violation, 0, [&] {
    std::string message(description_of(violation));
    if (!token.empty()) message += (violation == Violation::kNegativeZero ? " " : " in ") + io::quote(token);
    return bad_data_at(offset, std::move(message));
  });
}

}  // namespace casemill
