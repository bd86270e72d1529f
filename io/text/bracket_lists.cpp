#include "io/text/bracket_lists.h"

#include "io/base/quoting.h"
#include "io/text/token_scanner.h"

namespace casemill::io {
namespace {

bool is_punctuation(char byte) { return byte == '[' || byte == ',' || byte == ']'; }

// Returns one punctuation mark, or the text up to the next mark or separator.
std::string_view item_at(std::string_view text, std::size_t at) {
  std::size_t end = at + 1;
  while (!is_punctuation(text[at]) && end < text.size() && !is_punctuation(text[end]) &&
         separator_at(text, end) == 0)
    ++end;
  return text.substr(at, end - at);
}

}  // namespace

std::optional<BracketError> BracketLists::blank(std::span<char> text, bool is_last,
                                                std::vector<ListEnd>& list_ends) {
  const std::string_view view(text.data(), text.size());
  std::uint32_t tokens = 0;
  for (std::size_t at = skip_separators(view, 0); at < view.size(); at = skip_separators(view, at)) {
    const std::string_view item = item_at(view, at);
    if (item == "[" && expected_ == Expected::kOpening) {
      expected_ = Expected::kValueOrClosing;
    } else if (item == "," && expected_ == Expected::kCommaOrClosing) {
      expected_ = Expected::kValue;
    } else if (item == "]" &&
               (expected_ == Expected::kValueOrClosing || expected_ == Expected::kCommaOrClosing)) {
      expected_ = Expected::kOpening;
      list_ends.push_back({tokens, static_cast<std::uint32_t>(at)});
    } else if (is_punctuation(item[0]) || expected_ == Expected::kOpening ||
               expected_ == Expected::kCommaOrClosing) {
      return BracketError{at, expectation() + ", found " + quote(item)};
    } else if (item.size() > 1 && item[0] == '0' && is_digit(item[1])) {
      return BracketError{at, "expected an integer with no leading zero, found " + quote(item) +
                                  "; in a bracketed list a comma separates values, never thousands"};
    } else {
      expected_ = Expected::kCommaOrClosing;
      ++tokens;
    }
    if (is_punctuation(item[0])) text[at] = ' ';
    at += item.size();
  }
  if (is_last && expected_ != Expected::kOpening)
    return BracketError{text.size(), expectation() + ", but the file ends"};
  return {};
}

std::string BracketLists::expectation() const {
  switch (expected_) {
    case Expected::kOpening: return R"(expected "[")";
    case Expected::kValueOrClosing: return R"(expected an integer or "]")";
    case Expected::kCommaOrClosing: return R"(expected "," or "]")";
    case Expected::kValue: break;
  }
  return "expected an integer";
}

}  // namespace casemill::io
