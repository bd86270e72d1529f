#include "io/text/token_scanner.h"

#include "io/base/quoting.h"

namespace casemill::io {

std::size_t skip_separators(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    const std::size_t length = separator_at(text, at);
    if (length == 0) break;
    at += length;
  }
  return at;
}

std::size_t skip_token(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    if (static_cast<signed char>(text[at]) > ' ') {
      ++at;
    } else if (separator_at(text, at) == 0) {
      // Skip a whole character, since some, such as U+00E0, end in the same byte as a no-break space.
      at += first_character(text.substr(at)).size();
    } else {
      break;
    }
  }
  return at;
}

Number parse_number(std::string_view token) {
  if (token.size() > kLongestInteger) return {Number::Kind::kTooLong};
  const bool negative = token.starts_with('-');
  if (negative || token.starts_with('+')) token.remove_prefix(1);
  if (token.empty()) return {};
  std::uint64_t magnitude = 0;
  bool overflow = false;
  for (const char digit : token) {
    if (!is_digit(digit)) return {};
    overflow |= __builtin_mul_overflow(magnitude, 10, &magnitude);
    overflow |= __builtin_add_overflow(magnitude, digit - '0', &magnitude);
  }
  if (overflow) return {Number::Kind::kOverflow};
  return {negative && magnitude > 0 ? Number::Kind::kNegative : Number::Kind::kUnsigned, magnitude};
}

ClassifiedToken classify_token(std::string_view token) {
  constexpr std::size_t kLongestReal = 19;
  constexpr ClassifiedToken kIrregular{0, Form::kIrregular};
  if (token.size() > kLongestWord) return {0, Form::kIrregular | Form::kInvalidWord};
  if (token.size() > kLongestInteger) return kIrregular;
  const bool is_negative = token.starts_with('-');
  if (is_negative) token.remove_prefix(1);

  ClassifiedToken number{0, is_negative ? Form::kNegative : std::uint8_t{0}};
  for (std::size_t at = 0; at < token.size(); ++at) {
    const std::size_t after = token.size() - 1 - at;
    if (token[at] == '.' && at > 0 && after > 0 && token.size() <= kLongestReal &&
        (number.form & Form::kDecimals) == 0) {
      number.form |= static_cast<std::uint8_t>(after);
    } else if (!is_digit(token[at]) || __builtin_mul_overflow(number.magnitude, 10, &number.magnitude) ||
               __builtin_add_overflow(number.magnitude, token[at] - '0', &number.magnitude)) {
      return kIrregular;
    }
  }
  if (token.empty() || (is_negative && (number.magnitude == 0 || (token[0] == '0' && token[1] != '.'))))
    return kIrregular;
  return number;
}

std::string_view TokenScanner::token(std::size_t index) {
  if (index + 1 < scanned_) *this = TokenScanner(text_);
  for (; scanned_ <= index; ++scanned_) {
    begin_ = skip_separators(text_, end_);
    end_ = skip_token(text_, begin_);
  }
  return text_.substr(begin_, end_ - begin_);
}

}  // namespace casemill::io
