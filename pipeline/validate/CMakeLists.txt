casemill_layer(validate
  case_review.cpp
  column_checker.cpp
  findings.cpp
  form_checker.cpp
  input_validator.cpp
  inspector.cpp
  limit_checker.cpp
  rewriting.cpp
  spot_finder.cpp
)
target_link_libraries(casemill_validate PUBLIC casemill::answers)
