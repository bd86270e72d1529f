#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "pipeline/checktestdata/value.h"

namespace casemill::ctd {

struct Token {
  enum class Kind { kEnd, kKeyword, kName, kNumber, kString, kSymbol };

  Kind kind = Kind::kEnd;
  std::size_t offset = 0;
  std::string_view text;  // The token's source text.
  Numeral numeral;        // Set for a number.
  std::string contents;   // For a string, its value with escapes decoded.
};

// Splits a script into tokens, with one token of lookahead. Any member may call fail_script with an offset.
class Lexer {
 public:
  // `source` must outlive the tokens.
  explicit Lexer(std::string_view source) : source_(source), next_(scan()) {}

  [[nodiscard]] const Token& next() const { return next_; }
  Token take();

  // Takes the next token if it is this keyword or symbol.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  // Fails with "expected WANTED, found" and the next token.
  [[noreturn]] void fail(std::string_view wanted) const;

  // The script from `offset` to the end of the last token taken.
  [[nodiscard]] std::string_view taken_since(std::size_t offset) const {
    return source_.substr(offset, taken_end_ - offset);
  }

 private:
  Token scan();
  void skip_blanks();
  template <class Belongs>
  std::string_view scan_while(Belongs belongs);
  Numeral scan_number();
  std::string scan_string();
  void scan_escape(std::string& contents);
  void scan_symbol();
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }

  std::string_view source_;
  std::size_t at_ = 0;
  std::size_t taken_end_ = 0;
  Token next_;
};

}  // namespace casemill::ctd
