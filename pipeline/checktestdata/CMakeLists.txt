casemill_layer(checktestdata
  arithmetic.cpp
  budget.cpp
  command_parser.cpp
  evaluator.cpp
  expression_parser.cpp
  lexer.cpp
  reader.cpp
  regex.cpp
  script.cpp
  value.cpp
  variable.cpp
)
target_link_libraries(casemill_checktestdata PUBLIC casemill::result PRIVATE ${GMP_LIBRARY} ${RE2_LIBRARY})
