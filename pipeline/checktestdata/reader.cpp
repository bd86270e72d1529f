#include "pipeline/checktestdata/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {
namespace {

bool is_blank(char byte) { return io::is_space(byte) && byte != '\n'; }

bool take(std::string_view& text, char lower_case) {
  if (text.empty() || io::to_lower(text[0]) != lower_case) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, io::is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool has_leading_zero(std::string_view digits) { return digits.size() > 1 && digits[0] == '0'; }

std::string describe_start(std::string_view text) {
  constexpr std::size_t kLongestShown = 100;
  if (text.empty()) return "the end of the file";
  switch (text[0]) {
    case ' ': return "a space";
    case '\t': return "a tab";
    case '\n': return "a newline";
    case '\r': return "a carriage return";
    default: break;
  }
  if (text.starts_with("\xef\xbb\xbf")) return "a byte-order mark";
  text = text.substr(0, kLongestShown);
  return io::quote({text.begin(), std::find_if(text.begin() + 1, text.end(), io::is_space)});
}

}  // namespace

Reader::Reader(std::string_view data, bool is_loose)
    : begin_(data.data()), at_(begin_), end_(begin_ + data.size()), is_loose_(is_loose) {
  if (is_loose_) skip_blanks();
}

void Reader::fail(std::string_view wanted) const {
  reject(fmt::format("expected {}, found {}", wanted, describe_start(rest())));
}

void Reader::skip_blanks() { at_ = std::find_if_not(at_, end_, is_blank); }

void Reader::read_other_separator(char separator) {
  const char* const start = at_;
  if (is_loose_) skip_blanks();
  if (separator == ' ') {
    if (at_ == start) fail("a space");
    return;
  }
  if (!rest().starts_with('\n')) fail("a newline");
  ++at_;
  skip_blanks();
}

void Reader::read_string(std::string_view text) {
  if (!rest().starts_with(text)) fail(io::quote(text));
  skip(text.size());
}

void Reader::expect_end() const {
  if (at_ != end_) fail("the end of the file");
}

NumberToken Reader::peek_integer() const {
  std::string_view after = rest();
  const Numeral numeral{.is_negative = take(after, '-'), .whole = take_digits(after)};
  if (numeral.whole.empty()) fail("an integer");
  const std::string_view text(at_, after.begin());
  if (has_leading_zero(numeral.whole)) reject(shortened(text) + " has a leading zero");
  if (text == "-0") reject("0 cannot have a minus sign");
  return {numeral, text};
}

NumberToken Reader::peek_float(Notation notation) const {
  std::string_view after = rest();
  Numeral numeral{.is_negative = take(after, '-'), .whole = take_digits(after)};
  const auto refuse = [&](std::string_view flaw) {
    reject(fmt::format("{} has {}", shortened({at_, after.begin()}), flaw));
  };
  if (numeral.whole.empty()) fail("a number");
  if (take(after, '.')) {
    numeral.decimals = take_digits(after);
    if (numeral.decimals.empty()) refuse("no digit after its point");
  }
  if (has_leading_zero(numeral.whole)) refuse("a leading zero");

  if (notation != Notation::kFixed && take(after, 'e')) {
    const char* const start = after.begin();
    if (!take(after, '-')) take(after, '+');
    const std::string_view digits = take_digits(after);
    if (digits.empty()) refuse("no digit in its exponent");
    if (has_leading_zero(digits)) refuse("a leading zero in its exponent");
    numeral.exponent = {start, after.begin()};
  } else if (notation == Notation::kScientific) {
    refuse("no exponent");
  }
  return {numeral, {at_, after.begin()}};
}

}  // namespace casemill::ctd
