#include "io/text/bracket_lists.h"

#include "io/base/quoting.h"
#include "io/text/token_scanner.h"

namespace casemill::io {
namespace {

bool is_punctuation(char byte) { return byte == '[' || byte == ',' || byte == ']'; }

// One punctuation mark, or the text up to the next mark or separator.
std::string_view item_at(std::string_view text, std::size_t at) {
  std::size_t end = at + 1;
  while (!is_punctuation(text[at]) && end < text.size() && !is_punctuation(text[end]) &&
         separator_at(text, end) == 0)
    ++end;
  return text.substr(at, end - at);
}

}  // namespace

std::optional<SyntaxFault> BracketLists::blank(std::span<char> text, bool is_last,
                                               std::vector<ListEnd>& list_ends) {
  const std::string_view view(text.data(), text.size());
  std::uint32_t tokens = 0;
  for (std::size_t at = skip_separators(view, 0); at < view.size(); at = skip_separators(view, at)) {
    const std::string_view item = item_at(view, at);
    if (item == "[" && due_ == Due::kOpening) {
      due_ = Due::kValueOrClosing;
    } else if (item == "," && due_ == Due::kCommaOrClosing) {
      due_ = Due::kValue;
    } else if (item == "]" && (due_ == Due::kValueOrClosing || due_ == Due::kCommaOrClosing)) {
      due_ = Due::kOpening;
      list_ends.push_back({tokens, static_cast<std::uint32_t>(at)});
    } else if (is_punctuation(item[0]) || due_ == Due::kOpening || due_ == Due::kCommaOrClosing) {
      return SyntaxFault{at, expectation() + ", found " + quote(item)};
    } else if (item.size() > 1 && item[0] == '0' && is_digit(item[1])) {
      return SyntaxFault{at, "expected an integer with no leading zero, found " + quote(item) +
                                 "; in a bracketed list a comma separates values, never thousands"};
    } else {
      due_ = Due::kCommaOrClosing;
      ++tokens;
    }
    if (is_punctuation(item[0])) text[at] = ' ';
    at += item.size();
  }
  if (is_last && due_ != Due::kOpening)
    return SyntaxFault{text.size(), expectation() + ", but the file ends"};
  return {};
}

std::string BracketLists::expectation() const {
  switch (due_) {
    case Due::kOpening: return R"(expected "[")";
    case Due::kValueOrClosing: return R"(expected an integer or "]")";
    case Due::kCommaOrClosing: return R"(expected "," or "]")";
    case Due::kValue: break;
  }
  return "expected an integer";
}

}  // namespace casemill::io
