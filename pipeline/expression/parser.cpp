// Recursive descent, with Python's grammar and precedence.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/expression/errors.h"
#include "pipeline/expression/lexer.h"
#include "pipeline/expression/syntax.h"

namespace casemill::expression {
namespace {

using SyntaxKind = Syntax::Kind;

// From the lowest precedence to the highest.
constexpr std::array<std::array<std::string_view, 4>, 6> kBinaryOperators{
    {{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "//", "/", "%"}}};
constexpr std::array<std::string_view, 7> kComparisons{"<", "<=", ">", ">=", "==", "!=", "in"};
constexpr std::array<std::string_view, 7> kKeywords{"and", "or", "not", "in", "if", "else", "for"};

[[noreturn]] void refuse_depth(std::size_t offset) {
  throw ExpressionError(offset, fmt::format("an expression may be at most {} levels deep", kMaxSyntaxDepth));
}

Syntax node(SyntaxKind kind, const Token& token, std::vector<Syntax> parts) {
  Syntax syntax{kind, token.offset, token.text, std::move(parts)};
  for (const Syntax& part : syntax.parts) syntax.depth = std::max(syntax.depth, part.depth + 1);
  if (syntax.depth > kMaxSyntaxDepth) refuse_depth(token.offset);
  return syntax;
}

std::size_t size_of(const Syntax& syntax) {
  std::size_t nodes = 1;
  for (const Syntax& part : syntax.parts) nodes += size_of(part);
  return nodes;
}

Syntax call(std::string function, const Token& place, Syntax argument) {
  return node(SyntaxKind::kCall, {.offset = place.offset, .text = std::move(function)},
              {std::move(argument)});
}

class Parser {
 public:
  Parser(std::string_view source, bool not_is_a_name)
      : tokens_(split_into_tokens(source)), not_is_a_name_(not_is_a_name) {}

  Syntax whole(Grammar grammar) {
    Syntax syntax = grammar == Grammar::kMoves  ? generator(conditional(true))
                    : grammar == Grammar::kLoop ? loop(peek())
                                                : conditional();
    if (peek().kind != Token::Kind::kEnd) refuse("an operator or the end");
    return syntax;
  }

 private:
  // Limits the recursion depth, since brackets and unary operators nest before any node is created.
  class RecursionGuard {
   public:
    explicit RecursionGuard(Parser& parser) : depth_(parser.depth_) {
      if (++depth_ > 2 * kMaxSyntaxDepth) refuse_depth(parser.peek().offset);
    }
    RecursionGuard(const RecursionGuard&) = delete;
    RecursionGuard& operator=(const RecursionGuard&) = delete;
    ~RecursionGuard() { --depth_; }

   private:
    std::size_t& depth_;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool sees(std::string_view text, std::size_t ahead = 0) const {
    return peek(ahead).kind != Token::Kind::kText && !text.empty() && peek(ahead).text == text;
  }
  [[nodiscard]] bool sees_any(std::span<const std::string_view> texts) const {
    return std::ranges::any_of(texts, [&](std::string_view text) { return sees(text); });
  }
  const Token& take() { return tokens_[at_++]; }
  bool accept(std::string_view text) {
    if (!sees(text)) return false;
    ++at_;
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) refuse(io::quote(text));
  }
  [[noreturn]] void refuse(std::string_view wanted) const {
    const Token& found = peek();
    throw ExpressionError(
        found.offset,
        fmt::format("expected {}, found {}{}", wanted,
                    found.kind == Token::Kind::kEnd ? "the end of the expression" : io::quote(found.text),
                    found.kind == Token::Kind::kName && !sees_any(kKeywords) && found.text.size() > 1
                        ? io::suggest(found.text, kKeywords)
                        : ""));
  }

  Syntax conditional(bool may_precede_filter = false) {
    const RecursionGuard guard(*this);
    Syntax value = logical("or");
    if (!sees("if")) return value;
    const std::size_t at_keyword = at_;
    const Token& keyword = take();
    Syntax condition = logical("or");
    if (may_precede_filter && !sees("else")) {
      at_ = at_keyword;
      return value;
    }
    expect("else");
    return node(SyntaxKind::kConditional, keyword,
                {std::move(condition), std::move(value), conditional(may_precede_filter)});
  }

  // Groups to the right, which is equivalent and lets each operand be tested only once.
  Syntax logical(std::string_view word) {
    Syntax left = word == "or" ? logical("and") : negation();
    if (!sees(word)) return left;
    const RecursionGuard guard(*this);
    const Token& keyword = take();
    return node(SyntaxKind::kBinary, keyword, {std::move(left), logical(word)});
  }

  Syntax negation() {
    if (not_is_a_name_ || !sees("not")) return comparison(binary(0));
    const RecursionGuard guard(*this);
    const Token& keyword = take();
    return node(SyntaxKind::kUnary, keyword, {negation()});
  }

  [[nodiscard]] bool sees_comparison() const {
    return sees_any(kComparisons) || (sees("not") && sees("in", 1));
  }

  // "a < b < c" becomes "a < b and b < c". Nothing has side effects, so b may be evaluated twice.
  Syntax comparison(Syntax left) {
    if (!sees_comparison()) return left;
    const RecursionGuard guard(*this);
    Token sign = take();
    if (sign.text == "not") sign.text += ' ' + take().text;
    Syntax right = binary(0);
    if (!sees_comparison()) return node(SyntaxKind::kBinary, sign, {std::move(left), std::move(right)});
    // Nested chains copy their copies, which could grow exponentially.
    copied_nodes_ += size_of(right);
    if (copied_nodes_ > kMaxTokens) refuse_depth(sign.offset);
    Syntax link = node(SyntaxKind::kBinary, sign, {std::move(left), right});
    return node(SyntaxKind::kBinary, {.offset = sign.offset, .text = "and"},
                {std::move(link), comparison(std::move(right))});
  }

  Syntax binary(std::size_t level) {
    if (level == kBinaryOperators.size()) return unary();
    Syntax left = binary(level + 1);
    while (sees_any(kBinaryOperators[level])) {
      if (sees("^")) reject_caret_as_power(left);
      const Token& sign = take();
      left = node(SyntaxKind::kBinary, sign, {std::move(left), binary(level + 1)});
    }
    return left;
  }

  // "x % 2 ^ 1" is an XOR, but "2*10^5" and "2^30" were almost certainly meant as powers.
  void reject_caret_as_power(const Syntax& left) const {
    const Token& base = tokens_[at_ - 1];
    const Token& exponent = peek(1);
    if (base.kind != Token::Kind::kNumber || exponent.kind != Token::Kind::kNumber) return;
    if (base.value == 10 || left.kind == SyntaxKind::kNumber || (base.value == 2 && exponent.value > 3)) {
      throw ExpressionError(
          peek().offset, fmt::format(R"("^" is XOR; for a power, write {}**{})", base.text, exponent.text));
    }
  }

  Syntax unary() {
    const RecursionGuard guard(*this);
    if (sees("-") || sees("+") || sees("~")) {
      const Token& sign = take();
      return node(SyntaxKind::kUnary, sign, {unary()});
    }
    Syntax base = atom();
    while (sees("[")) base = subscript(std::move(base));
    if (!sees("**")) return base;
    const Token& sign = take();
    return node(SyntaxKind::kBinary, sign, {std::move(base), unary()});
  }

  Syntax subscript(Syntax list) {
    const Token& bracket = take();
    const auto bound = [&] { return sees(":") || sees("]") ? Syntax{} : conditional(); };
    std::vector<Syntax> parts{std::move(list), sees(":") ? Syntax{} : conditional()};
    while (parts.size() < 4 && accept(":")) parts.push_back(bound());
    expect("]");
    if (parts.size() == 2) return node(SyntaxKind::kIndex, bracket, std::move(parts));
    parts.resize(4);
    return node(SyntaxKind::kSlice, bracket, std::move(parts));
  }

  Syntax atom() {
    const Token& token = peek();
    if (token.kind == Token::Kind::kEnd) refuse("a value");
    if (token.kind == Token::Kind::kOperator) return bracketed();
    take();
    if (token.kind == Token::Kind::kText) return node(SyntaxKind::kText, token, {});
    if (token.kind == Token::Kind::kNumber)
      return {SyntaxKind::kNumber, token.offset, token.text, {}, token.value, token.decimals};
    return accept("(") ? node(SyntaxKind::kCall, token, items(")")) : node(SyntaxKind::kName, token, {});
  }

  Syntax bracketed() {
    const Token& bracket = peek();
    if (!accept("(") && !accept("[") && !accept("{")) refuse("a value");
    const bool is_round = bracket.text == "(";
    bool is_generator = false;
    std::vector<Syntax> parts = items(is_round ? ")" : bracket.text == "[" ? "]" : "}", &is_generator);
    if (is_round) {
      const Token& last = tokens_[at_ - 2];
      const bool is_tuple = parts.size() != 1 || (last.kind == Token::Kind::kOperator && last.text == ",");
      return is_tuple ? node(SyntaxKind::kTuple, bracket, std::move(parts)) : std::move(parts[0]);
    }
    Syntax list = is_generator ? call("list", bracket, std::move(parts[0]))
                               : node(SyntaxKind::kList, bracket, std::move(parts));
    return bracket.text == "[" ? std::move(list) : call("set", bracket, std::move(list));
  }

  // Parses comma-separated values, or one generator, up to and including `closing`.
  std::vector<Syntax> items(std::string_view closing, bool* is_generator = nullptr) {
    std::vector<Syntax> parts;
    while (!sees(closing)) {
      parts.push_back(conditional());
      if (parts.size() == 1 && sees("for")) {
        parts[0] = generator(std::move(parts[0]));
        if (is_generator != nullptr) *is_generator = true;
        break;
      }
      if (!accept(",")) break;
    }
    expect(closing);
    return parts;
  }

  Syntax generator(Syntax element) {
    const Token& first = peek();
    std::vector<Syntax> parts{std::move(element)};
    while (sees("for") || sees("if")) {
      if (parts.size() > kMaxSyntaxDepth / 4) refuse_depth(peek().offset);
      const Token& keyword = take();
      parts.push_back(keyword.text == "if" ? node(SyntaxKind::kIf, keyword, {logical("or")}) : loop(keyword));
    }
    return node(SyntaxKind::kGenerator, first, std::move(parts));
  }

  Syntax loop(const Token& first) {
    Syntax names = targets();
    expect("in");
    return node(SyntaxKind::kFor, first, {std::move(names), logical("or")});
  }

  Syntax targets() {
    const RecursionGuard guard(*this);
    const Token& first = peek();
    std::vector<Syntax> names;
    do {
      if (accept("(")) {
        names.push_back(targets());
        expect(")");
      } else {
        if (peek().kind != Token::Kind::kName || sees_any(kKeywords)) refuse("a name");
        names.push_back(node(SyntaxKind::kName, take(), {}));
      }
    } while (accept(","));
    return names.size() == 1 ? std::move(names[0]) : node(SyntaxKind::kTuple, first, std::move(names));
  }

  const std::vector<Token> tokens_;
  const bool not_is_a_name_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t copied_nodes_ = 0;
};

}  // namespace

Syntax parse(std::string_view source, bool not_is_a_name, Grammar grammar) {
  return Parser(source, not_is_a_name).whole(grammar);
}

}  // namespace casemill::expression
