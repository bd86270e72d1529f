#pragma once

#include <map>

#include "pipeline/checktestdata/lexer.h"
#include "pipeline/checktestdata/syntax.h"

namespace casemill::ctd {

// Counts one level of a parser's recursion, and calls fail_script beyond kMaxNesting.
class NestingLevel {
 public:
  NestingLevel(int& depth, std::size_t offset);
  NestingLevel(const NestingLevel&) = delete;
  NestingLevel& operator=(const NestingLevel&) = delete;
  ~NestingLevel() { --depth_; }

 private:
  int& depth_;
};

// Parses values and tests, assigns each variable a slot, and folds constants.
//
// A "(" can start a value or a test, so one grammar covers both and each operator checks its operands. From
// lowest precedence: "!"; "&&" and "||" equally; comparisons; "+" and "-"; "*", "/" and "%"; unary minus;
// "^". All are left-associative. This matches the original tool, which existing scripts are written for.
class ExpressionParser {
 public:
  // Both arguments must outlive the parser.
  ExpressionParser(Lexer& lexer, Syntax& syntax) : lexer_(lexer), syntax_(syntax) {}

  [[nodiscard]] Expression value() { return as_value(operations()); }
  [[nodiscard]] Expression test() { return as_test(logic()); }
  // Parses a variable with any indices.
  [[nodiscard]] Expression variable();
  [[nodiscard]] Expression name();

 private:
  Expression logic();
  Expression comparison();
  // Parses the arithmetic operators of this level of precedence and above.
  Expression operations(std::size_t level = 0);
  Expression primary();
  Expression literal();
  Expression call();
  Expression arithmetic(const Token& sign, Expression left, Expression right);
  void fold(Expression& expression);
  static Expression as_value(Expression expression);
  static Expression as_test(Expression expression);

  Lexer& lexer_;
  Syntax& syntax_;
  std::map<std::string_view, std::size_t> slots_;
  int depth_ = 0;
  std::size_t constant_bytes_ = 0;
};

}  // namespace casemill::ctd
