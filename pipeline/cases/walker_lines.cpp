// Parses line fields. A line includes its spaces, so it is read from the text and its tokens are skipped. A
// chunk always ends after a non-blank line, so the blank lines that follow belong to the next chunk.
#include "pipeline/cases/walker.h"

namespace casemill {
namespace {

bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

std::size_t past_line_end(std::string_view text, std::size_t at) {
  return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
}

std::size_t past_blanks(std::string_view text, std::size_t at) {
  while (at < text.size() && !is_line_end(text[at]) && io::separator_at(text, at) > 0)
    at += io::separator_at(text, at);
  return at;
}

}  // namespace

std::optional<std::string_view> Walker::next_line(bool may_be_empty) const {
  const std::string_view text = chunk_.text;
  std::size_t at = std::max(line_end_, at_ > 0 ? tokens_.end_of(at_ - 1) : 0);
  const bool follows_a_token = cursor_.line_ends == 0 && cursor_.tokens > 0;
  if (follows_a_token && at < text.size() && !is_line_end(text[at])) at += io::separator_at(text, at);
  for (std::uint64_t due = cursor_.line_ends; due > 0; --due) {
    at = past_blanks(text, at);
    if (at == text.size() || !is_line_end(text[at])) break;
    at = past_line_end(text, at);
  }
  while (!may_be_empty && at < text.size() && is_line_end(text[at])) ++at;
  if (at == text.size() && !(may_be_empty && follows_a_token)) return {};

  // Skipping whole tokens is faster than find_first_of, which tests one byte at a time.
  std::size_t token = at_;
  std::size_t end = at;
  while (end < text.size() && !is_line_end(text[end]))
    end = token < tokens_.size() && tokens_.begin_of(token) == end ? tokens_.end_of(token++) : end + 1;
  return text.substr(at, end - at);
}

bool Walker::read_line(const Step& step) {
  const auto line = next_line(layout_.fields[step.field].may_be_empty_line());
  if (!line) return false;
  const std::size_t begin = line->data() - chunk_.text.data();
  latest_ = io::TokenScanner::index_at(begin);
  line_end_ = begin + line->size();
  if (line->size() > io::kLongestWord ||
      (line_end_ == chunk_.text.size() && !chunk_.ends_line && !chunk_.is_last))
    throw failure_at(latest_, "expected a line, found one longer than 16 MiB");
  if (line->find('\0') != std::string_view::npos)
    throw failure_at(latest_, "expected a line, found a NUL byte in it");

  visitor_->on_line(*line);
  while (has_token() && tokens_.begin_of(at_) < line_end_) ++at_;
  ++cursor_.tokens;
  cursor_.line_ends = 0;
  read_text(step.field, *line, latest_);
  return true;
}

}  // namespace casemill
