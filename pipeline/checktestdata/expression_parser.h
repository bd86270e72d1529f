#pragma once

#include <map>

#include "pipeline/checktestdata/lexer.h"
#include "pipeline/checktestdata/syntax.h"

namespace casemill::ctd {

// One level of a parser's recursion. It gives up past kDeepestNesting.
class NestingLevel {
 public:
  NestingLevel(int& depth, std::size_t offset);
  NestingLevel(const NestingLevel&) = delete;
  NestingLevel& operator=(const NestingLevel&) = delete;
  ~NestingLevel() { --depth_; }

 private:
  int& depth_;
};

// Parses values and tests, gives each variable its slot, and works out constants.
//
// An opening bracket may start either, so one grammar serves both, and each operator checks what it got.
// From the loosest: "!"; "&&" and "||" alike; comparisons; "+" and "-"; "*", "/" and "%"; a minus sign; "^".
// All group from the left. That is how the original tool reads them, and scripts are written against it.
class ExpressionParser {
 public:
  // Both must outlive it.
  ExpressionParser(Lexer& lexer, Syntax& syntax) : lexer_(lexer), syntax_(syntax) {}

  [[nodiscard]] Expression value() { return as_value(sum()); }
  [[nodiscard]] Expression test() { return as_test(logic()); }
  // With its indices, if it has any.
  [[nodiscard]] Expression variable();
  [[nodiscard]] Expression name();

 private:
  Expression logic();
  Expression comparison();
  Expression sum();
  Expression product();
  Expression power();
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
