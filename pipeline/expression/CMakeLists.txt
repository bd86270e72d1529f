casemill_layer(expression
  expression.cpp
)
target_link_libraries(casemill_expression PUBLIC casemill::result)
