#include "pipeline/checktestdata/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {
namespace {

bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
bool is_octal(char byte) { return byte >= '0' && byte <= '7'; }

}  // namespace

Token Lexer::take() {
  taken_end_ = at_;
  return std::exchange(next_, scan());
}

bool Lexer::accept(std::string_view text) {
  if (next_.text != text) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(io::quote(text));
}

void Lexer::fail(std::string_view wanted) const {
  fail_script(fmt::format("expected {}, found {}", wanted,
                          next_.kind == Token::Kind::kEnd      ? "the end of the script"
                          : next_.kind == Token::Kind::kString ? "a string"
                                                               : io::quote(next_.text)),
              next_.offset);
}

template <class Belongs>
std::string_view Lexer::scan_while(Belongs belongs) {
  const std::size_t start = at_;
  while (at_ < source_.size() && belongs(source_[at_])) ++at_;
  return source_.substr(start, at_ - start);
}

Token Lexer::scan() {
  skip_blanks();
  Token token{.offset = at_};
  if (at_ == source_.size()) return token;
  if (is_upper(peek())) {
    token.kind = Token::Kind::kKeyword;
    scan_while(is_upper);
  } else if (is_lower(peek())) {
    token.kind = Token::Kind::kName;
    scan_while([](char byte) { return is_lower(byte) || io::is_digit(byte); });
  } else if (io::is_digit(peek())) {
    token.kind = Token::Kind::kNumber;
    token.numeral = scan_number();
  } else if (peek() == '"') {
    token.kind = Token::Kind::kString;
    token.contents = scan_string();
  } else {
    token.kind = Token::Kind::kSymbol;
    scan_symbol();
  }
  token.text = source_.substr(token.offset, at_ - token.offset);
  return token;
}

void Lexer::skip_blanks() {
  for (scan_while(io::is_space); peek() == '#'; scan_while(io::is_space))
    scan_while([](char byte) { return byte != '\n'; });
}

Numeral Lexer::scan_number() {
  Numeral numeral{.whole = scan_while(io::is_digit)};
  if (peek() == '.') {
    ++at_;
    numeral.decimals = scan_while(io::is_digit);
  }
  const std::size_t signs = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
  if (io::to_lower(peek()) == 'e' && io::is_digit(peek(1 + signs))) {
    const std::size_t start = at_ + 1;
    at_ = start + signs;
    numeral.exponent = source_.substr(start, signs + scan_while(io::is_digit).size());
  }
  return numeral;
}

std::string Lexer::scan_string() {
  const std::size_t start = at_++;
  std::string contents;
  while (true) {
    contents += scan_while([](char byte) { return byte != '"' && byte != '\\'; });
    if (at_ == source_.size()) fail_script("this string is never closed", start);
    if (source_[at_++] == '"') return contents;
    scan_escape(contents);
  }
}

// Scans what follows a backslash. The backslash is literal unless it starts a known escape.
void Lexer::scan_escape(std::string& contents) {
  constexpr std::string_view kLetters = "ntrbf\"\\";
  constexpr std::string_view kMeanings = "\n\t\r\b\f\"\\";
  const std::size_t start = at_;
  if (is_octal(peek())) {
    int code = 0;
    while (at_ < start + 3 && is_octal(peek())) code = 8 * code + (source_[at_++] - '0');
    if (code > UINT8_MAX) fail_script("an octal escape can be at most \\377", start - 1);
    contents += static_cast<char>(code);
  } else if (const std::size_t letter = kLetters.find(peek()); letter != std::string_view::npos) {
    contents += kMeanings[letter];
    ++at_;
  } else if (peek() == '\n') {
    ++at_;
  } else {
    contents += '\\';
  }
}

// Any character counts as a symbol, so that the parser can say what it expected instead.
void Lexer::scan_symbol() {
  const std::string_view rest = source_.substr(at_);
  const bool is_pair = std::ranges::any_of(std::array{"<=", ">=", "==", "!=", "&&", "||"},
                                           [&](std::string_view pair) { return rest.starts_with(pair); });
  at_ += is_pair ? 2 : io::first_character(rest).size();
}

}  // namespace casemill::ctd
