casemill_layer(expression
  arithmetic.cpp
  bound_expression.cpp
  checker.cpp
  checker_calls.cpp
  checker_operators.cpp
  column.cpp
  evaluator.cpp
  expression.cpp
  lexer.cpp
  list_operations.cpp
  number_functions.cpp
  parser.cpp
  polynomial.cpp
  type.cpp
  values.cpp
)
target_link_libraries(casemill_expression PUBLIC casemill::result PRIVATE casemill::solvers)
