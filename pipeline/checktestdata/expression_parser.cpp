#include "pipeline/checktestdata/expression_parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {
namespace {

using Kind = Expression::Kind;

// A few characters can stand for a huge number, so these bound the time and memory that parsing takes.
constexpr std::size_t kMaxFoldedBytes = std::size_t{1} << 20;
constexpr std::size_t kMaxConstantBytes = std::size_t{16} << 20;

constexpr std::array<std::pair<std::string_view, Relation>, 6> kRelations{{{"<", {true, false, false}},
                                                                           {"<=", {true, true, false}},
                                                                           {"==", {false, true, false}},
                                                                           {"!=", {true, false, true}},
                                                                           {">=", {false, true, true}},
                                                                           {">", {false, false, true}}}};

// The arithmetic operators, from the lowest precedence to the highest.
constexpr std::array<std::string_view, 3> kOperators{"+-", "*/%", "^"};
constexpr std::size_t kPowerLevel = 2;

void expect_shallow(int depth, std::size_t offset) {
  if (depth > kMaxNesting) fail_script(fmt::format("this is nested more than {} deep", kMaxNesting), offset);
}

// A chain such as 1+x+x+... makes the tree deep although the parser does not recurse for it.
void add_operand(Expression& parent, Expression operand) {
  parent.height = std::max(parent.height, operand.height + 1);
  expect_shallow(parent.height, parent.offset);
  parent.operands.push_back(std::move(operand));
}

Expression joined(Kind kind, const Token& sign, Expression left, Expression right) {
  Expression parent{.kind = kind, .offset = sign.offset};
  add_operand(parent, std::move(left));
  add_operand(parent, std::move(right));
  return parent;
}

Value number_of(const Token& token) {
  const bool is_whole = token.text == token.numeral.whole;
  // The specification reads 010 as ten and the original tool reads it as eight, so it is rejected.
  if (is_whole && token.text.size() > 1 && token.text[0] == '0')
    fail_script("an integer cannot start with 0");
  std::optional<Value> number = is_whole ? parse_integer(token.numeral) : parse_float(token.numeral);
  if (!number) fail_number_too_large();
  return *std::move(number);
}

}  // namespace

NestingLevel::NestingLevel(int& depth, std::size_t offset) : depth_(depth) {
  expect_shallow(++depth_, offset);
}

Expression ExpressionParser::as_value(Expression expression) {
  if (expression.is_test()) fail_script("expected a value, found a test", expression.offset);
  return expression;
}

Expression ExpressionParser::as_test(Expression expression) {
  if (!expression.is_test())
    fail_script("expected a test, such as a comparison, found a value", expression.offset);
  return expression;
}

Expression ExpressionParser::name() {
  if (lexer_.next().kind != Token::Kind::kName) lexer_.fail("a variable, in lower case");
  const Token token = lexer_.take();
  const auto [entry, is_new] = slots_.emplace(token.text, slots_.size());
  if (is_new) syntax_.names.push_back(token.text);
  return {.kind = Kind::kVariable, .slot = entry->second, .offset = token.offset};
}

Expression ExpressionParser::variable() {
  Expression result = name();
  if (!lexer_.accept("[")) return result;
  result.kind = Kind::kElement;
  do add_operand(result, value());
  while (lexer_.accept(","));
  lexer_.expect("]");
  return result;
}

Expression ExpressionParser::logic() {
  Expression result = comparison();
  while (lexer_.next().text == "&&" || lexer_.next().text == "||") {
    const Token sign = lexer_.take();
    Expression left = as_test(std::move(result));
    result = joined(sign.text == "&&" ? Kind::kAnd : Kind::kOr, sign, std::move(left), as_test(comparison()));
  }
  return result;
}

Expression ExpressionParser::comparison() {
  if (lexer_.next().text == "!") {
    Expression negation{.kind = Kind::kNot, .offset = lexer_.take().offset};
    const NestingLevel level(depth_, negation.offset);
    add_operand(negation, test());
    return negation;
  }
  Expression result = operations();
  for (const auto& [symbol, relation] : kRelations) {
    if (lexer_.next().text != symbol) continue;
    const Token sign = lexer_.take();
    Expression left = as_value(std::move(result));
    result = joined(Kind::kComparison, sign, std::move(left), value());
    result.relation = relation;
    break;
  }
  return result;
}

Expression ExpressionParser::operations(std::size_t level) {
  if (level == kOperators.size()) return primary();
  Expression result = operations(level + 1);
  while (lexer_.next().text.size() == 1 &&
         kOperators[level].find(lexer_.next().text) != std::string_view::npos) {
    const Token sign = lexer_.take();
    result = arithmetic(sign, std::move(result), operations(level + 1));
  }
  return result;
}

Expression ExpressionParser::primary() {
  const NestingLevel level(depth_, lexer_.next().offset);
  switch (lexer_.next().kind) {
    case Token::Kind::kNumber:
    case Token::Kind::kString: return literal();
    case Token::Kind::kName: return variable();
    case Token::Kind::kKeyword: return call();
    default: break;
  }
  if (lexer_.next().text == "-") {
    const Token sign = lexer_.take();
    return arithmetic(sign, {.constant = std::int64_t{0}}, operations(kPowerLevel));
  }
  if (!lexer_.accept("(")) lexer_.fail("a value");
  Expression inner = logic();
  lexer_.expect(")");
  return inner;
}

Expression ExpressionParser::literal() {
  Token token = lexer_.take();
  Expression result{.offset = token.offset};
  if (token.kind == Token::Kind::kString) {
    result.constant = std::string_view(syntax_.strings.emplace_back(std::move(token.contents)));
  } else {
    result.constant = with_script_offset(token.offset, [&] { return number_of(token); });
  }
  constant_bytes_ += heap_bytes(result.constant);
  if (constant_bytes_ > kMaxConstantBytes)
    fail_script(fmt::format("the script's numbers need more than {} MiB", kMaxConstantBytes >> 20),
                token.offset);
  return result;
}

Expression ExpressionParser::call() {
  static const std::map<std::string_view, Kind> kFunctions{{"STRLEN", Kind::kLength},
                                                           {"ISEOF", Kind::kIsEof},
                                                           {"MATCH", Kind::kMatch},
                                                           {"UNIQUE", Kind::kUnique},
                                                           {"INARRAY", Kind::kInArray}};
  const auto function = kFunctions.find(lexer_.next().text);
  if (function == kFunctions.end()) lexer_.fail("a value");
  Expression result{.kind = function->second, .offset = lexer_.take().offset};
  if (result.kind == Kind::kIsEof) return result;
  lexer_.expect("(");
  add_operand(result, result.kind == Kind::kUnique ? name() : value());
  while (result.kind == Kind::kUnique && lexer_.accept(",")) add_operand(result, name());
  if (result.kind == Kind::kInArray) {
    lexer_.expect(",");
    add_operand(result, name());
  }
  lexer_.expect(")");
  return result;
}

Expression ExpressionParser::arithmetic(const Token& sign, Expression left, Expression right) {
  Expression result = joined(Kind::kArithmetic, sign, as_value(std::move(left)), as_value(std::move(right)));
  result.operation = static_cast<Operator>(sign.text[0]);
  fold(result);
  return result;
}

void ExpressionParser::fold(Expression& expression) {
  const Expression& left = expression.operands[0];
  const Expression& right = expression.operands[1];
  if (left.kind != Kind::kConstant || right.kind != Kind::kConstant || constant_bytes_ > kMaxFoldedBytes)
    return;
  try {
    expression = {.constant = calculate(expression.operation, left.constant, right.constant),
                  .offset = expression.offset};
    constant_bytes_ += heap_bytes(expression.constant);
  } catch (const Failure&) {
    // The error counts only if a check evaluates this expression. Failing can be slow, so charge for it.
    constant_bytes_ += kMaxFoldedBytes / 4;
  }
}

}  // namespace casemill::ctd
