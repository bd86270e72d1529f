#include "pipeline/expression/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "pipeline/expression/errors.h"

namespace casemill::expression {
namespace {

using TokenKind = Token::Kind;

// Longest first.
constexpr std::array<std::string_view, 27> kOperators{"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+",
                                                      "-",  "*",  "/",  "%",  "&",  "|",  "^",  "~",  "<",
                                                      ">",  "(",  ")",  "[",  "]",  "{",  "}",  ",",  ":"};

// Operators from other languages, each with a hint for the error message.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kForeignOperators{
    {{"&&", R"(write "and")"},
     {"||", R"(write "or")"},
     {"!", R"(write "not")"},
     {"=", R"(write "==" to compare; arguments have no names)"},
     {"?", R"(write "a if condition else b")"},
     {".", R"(there are no methods; to count, write sum(c == 'a' for c in s))"},
     {"\u2264", R"(write "<=")"},
     {"\u2265", R"(write ">=")"},
     {"\u2212", R"(write "-")"}}};

bool is_name_character(char byte) {
  return byte == '_' || io::is_digit(byte) || (io::to_lower(byte) >= 'a' && io::to_lower(byte) <= 'z');
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Token next() {
    while (io::is_space(peek()) || rest().starts_with("\u00a0")) at_ += io::is_space(peek()) ? 1 : 2;
    start_ = at_;
    if (at_ == source_.size()) return {TokenKind::kEnd, at_};
    if (io::is_digit(peek()) || (peek() == '.' && io::is_digit(peek(1)))) return number();
    if (peek() == '"' || peek() == '\'') return text();
    if (!is_name_character(peek())) return sign();
    while (is_name_character(peek())) ++at_;
    return spelled(TokenKind::kName);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return source_.substr(at_); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest().size() ? rest()[ahead] : '\0';
  }
  [[nodiscard]] Token spelled(TokenKind kind) const {
    return {kind, start_, std::string(source_.substr(start_, at_ - start_))};
  }

  void append_digit(Integer& value, int base, int digit) const {
    if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit, &value))
      throw ExpressionError(start_, "this number is too long: values are exact to 127 bits");
  }

  // Returns the number of digits read.
  int read_digits(Integer& value, int base = 10) {
    for (int count = 0;; ++at_) {
      if (peek() == '_') continue;
      const std::size_t digit = std::string_view("0123456789abcdef", base).find(io::to_lower(peek()));
      if (digit == std::string_view::npos) return count;
      append_digit(value, base, static_cast<int>(digit));
      ++count;
    }
  }

  int read_exponent() {
    constexpr Integer kFarOutOfRange = 1000;
    const bool has_sign = peek(1) == '-' || peek(1) == '+';
    if (io::to_lower(peek()) != 'e' || !io::is_digit(peek(has_sign ? 2 : 1))) return 0;
    const int sign = peek(1) == '-' ? -1 : 1;
    at_ += has_sign ? 2 : 1;
    Integer exponent = 0;
    read_digits(exponent);
    return sign * static_cast<int>(std::min(exponent, kFarOutOfRange));
  }

  Token number() {
    Integer value = 0;
    int decimals = 0;
    const char prefix = peek() == '0' && is_name_character(peek(2)) ? io::to_lower(peek(1)) : '\0';
    if (const int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 0) {
      at_ += 2;
      read_digits(value, base);
    } else {
      read_digits(value);
      if (peek() == '.') {
        ++at_;
        decimals = read_digits(value);
      }
      decimals -= read_exponent();
    }
    if (is_name_character(peek()))
      throw ExpressionError(at_, R"(a letter follows a number; write a product with "*", as in 2*n)");
    for (; decimals < 0; ++decimals) append_digit(value, 10, 0);
    for (; decimals > 0 && value % 10 == 0; --decimals) value /= 10;
    if (decimals > kMaxDecimals)
      throw ExpressionError(start_, fmt::format("a number may have at most {} decimals", kMaxDecimals));
    Token token = spelled(TokenKind::kNumber);
    token.value = value;
    token.decimals = decimals;
    return token;
  }

  Token text() {
    Token token{TokenKind::kText, start_};
    const char quote = source_[at_++];
    for (; peek() != quote; ++at_) {
      if (at_ == source_.size()) throw ExpressionError(start_, "this string is never closed");
      if (peek() != '\\') {
        token.text += peek();
        continue;
      }
      const std::size_t escape = std::string_view("\\'\"nt").find(peek(1));
      if (escape == std::string_view::npos)
        throw ExpressionError(at_, R"(unknown escape; there are \\, \', \", \n and \t)");
      token.text += "\\'\"\n\t"[escape];
      ++at_;
    }
    ++at_;
    return token;
  }

  Token sign() {
    const auto is_next = [&](std::string_view text) { return rest().starts_with(text); };
    const auto* const known = std::ranges::find_if(kOperators, is_next);
    if (known != kOperators.end() && !is_next("&&") && !is_next("||")) {
      at_ += known->size();
      return spelled(TokenKind::kOperator);
    }
    for (const auto& [spelling, advice] : kForeignOperators) {
      if (is_next(spelling))
        throw ExpressionError(at_, fmt::format(R"(unexpected "{}"; {})", spelling, advice));
    }
    throw ExpressionError(at_, "unexpected " + io::quote(io::first_character(rest())));
  }

  std::string_view source_;
  std::size_t start_ = 0;  // Where the current token starts.
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> split_into_tokens(std::string_view source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != TokenKind::kEnd) {
    if (tokens.size() > kMaxTokens)
      throw ExpressionError(tokens.back().offset,
                            fmt::format("an expression may have at most {} tokens", kMaxTokens));
    tokens.push_back(lexer.next());
  }
  return tokens;
}

bool is_name(std::string_view text) {
  return !text.empty() && !io::is_digit(text[0]) && std::ranges::all_of(text, is_name_character);
}

}  // namespace casemill::expression
