#include "pipeline/validate/form_checker.h"

#include "io/base/quoting.h"
#include "io/text/strict_run.h"

namespace casemill {
namespace {

// Tokens checked one by one before the vector check is tried again: about one of its blocks.
constexpr std::size_t kTokensBetweenTries = 32;

}  // namespace

FormChecker::FormChecker(Walker& walker, Findings& findings)
    : walker_(walker), findings_(findings), text_(walker.chunk().text) {
  const io::TextChunk& chunk = walker.chunk();
  if (chunk.offset > 0) return;
  if (chunk.encoding != io::Encoding::kPlain)
    add(chunk.encoding == io::Encoding::kUtf8WithMark ? Flaw::kByteOrderMark : Flaw::kUtf16, 0);
  if (chunk.is_bracketed) add(Flaw::kBracketedLists, 0);
}

void FormChecker::check_tokens(TokenRun run, char separator, bool is_word) {
  if (walker_.chunk().is_bracketed) return;
  check_token(walker_.cursor().line_ends,
              walker_.cursor().tokens == 0 ? Place::kFileStart : Place::kBetweenTokens, is_word);
  for (std::size_t left = run.size - 1; left > 0;) {
    const io::StrictRun strict = io::skip_strict_run(text_, at_, left, separator);
    at_ = strict.end;
    left -= strict.tokens;
    for (std::size_t i = 0; i < kTokensBetweenTries && left > 0; ++i, --left)
      check_token(separator == '\n' ? 1 : 0, Place::kBetweenTokens, is_word);
  }
}

void FormChecker::check_token(std::uint64_t line_ends, Place place, bool is_word) {
  const std::size_t begin = io::skip_separators(text_, at_);
  const bool is_usual = begin == at_ + 1 && place == Place::kBetweenTokens && line_ends <= 1 &&
                        text_[at_] == (line_ends == 1 ? '\n' : ' ');
  if (!is_usual) check_gap(begin, line_ends, place);
  at_ = io::skip_token(text_, begin);
  if (!is_word && text_[begin] <= '0') check_spelling(text_.substr(begin, at_ - begin), begin);
}

void FormChecker::check_gap(std::size_t end, std::uint64_t line_ends, Place place) {
  std::uint64_t seen = 0;
  std::size_t blanks = at_;
  for (std::size_t at = at_; at < end; ++at) {
    if (text_[at] != '\n' && text_[at] != '\r') continue;
    check_blanks(blanks, at, false, true);
    if (++seen > line_ends)
      add(seen == 1 && place == Place::kBetweenTokens ? Flaw::kBrokenLine : Flaw::kBlankLine, at);
    if (text_[at] == '\r') {
      const bool is_pair = at + 1 < end && text_[at + 1] == '\n';
      add(is_pair ? Flaw::kCrlf : Flaw::kCr, at);
      at += is_pair ? 1 : 0;
    }
    blanks = at + 1;
  }
  check_blanks(blanks, end, seen > 0 || place == Place::kFileStart, place == Place::kFileEnd);
  if (seen >= line_ends) return;
  findings_.missing_line_ends += line_ends - seen;
  if (seen > 0 || place == Place::kFileStart) return add(Flaw::kMissingEmptyLine, end);
  add(place == Place::kFileEnd ? Flaw::kMissingFinalNewline : Flaw::kMissingLineEnd,
      place == Place::kFileEnd ? end : at_);
}

void FormChecker::check_blanks(std::size_t begin, std::size_t end, bool starts_line, bool ends_line) {
  std::size_t count = 0;
  for (std::size_t at = begin; at < end; at += io::separator_at(text_, at)) {
    if (text_[at] != ' ')
      add(text_[at] == '\t'         ? Flaw::kTab
          : io::is_space(text_[at]) ? Flaw::kFormFeed
                                    : Flaw::kNoBreakSpace,
          at);
    if (++count == 2 && !starts_line && !ends_line) add(Flaw::kDoubleSpace, at);
  }
  if (count > 0 && (starts_line || ends_line))
    add(ends_line ? Flaw::kTrailingSpace : Flaw::kLeadingSpace, begin);
}

void FormChecker::check_spelling(std::string_view number, std::size_t offset) {
  const std::string_view digits = number.substr(io::is_digit(number[0]) ? 0 : 1);
  if (number[0] == '+') add(Flaw::kPlusSign, offset, number);
  if (digits.size() > 1 && digits[0] == '0') add(Flaw::kLeadingZero, offset, number);
  if (number[0] == '-' && digits.find_first_not_of('0') == std::string_view::npos)
    add(Flaw::kNegativeZero, offset, number);
}

void FormChecker::check_end() {
  const io::TextChunk& chunk = walker_.chunk();
  const Cursor& cursor = walker_.cursor();
  if (chunk.is_bracketed) return;
  if (!chunk.is_last) {
    // Only a gap far too long for the strict form is ever cut.
    if (at_ < text_.size()) check_gap(text_.size(), 0, Place::kFileEnd);
    return;
  }
  check_gap(text_.size(), cursor.line_ends, Place::kFileEnd);
  if (chunk.had_ctrl_z) add(Flaw::kCtrlZ, text_.size());
  if (walker_.layout().framing == Framing::kZero && cursor.phase != Cursor::Phase::kAfterCases)
    add(Flaw::kMissingTerminator, text_.size());
}

void FormChecker::add(Flaw flaw, std::size_t offset, std::string_view token) {
  findings_.add(flaw, 0, [&] {
    Failure failure(
        Severity::kBadData,
        std::string(cause_of(flaw)) +
            (token.empty() ? "" : (flaw == Flaw::kNegativeZero ? " " : " in ") + io::quote(token)));
    failure.offset = offset;
    return failure;
  });
}

}  // namespace casemill
