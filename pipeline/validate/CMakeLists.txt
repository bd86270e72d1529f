casemill_layer(validate
  chunk_validator.cpp
  column_checker.cpp
  condition_validator.cpp
  findings.cpp
  format_checker.cpp
  input_validator.cpp
  limit_checker.cpp
  rewriting.cpp
)
target_link_libraries(casemill_validate PUBLIC casemill::answers)
