casemill_layer(validate
  answer_form.cpp
  findings.cpp
  form_checker.cpp
  identical_files.cpp
  input_validator.cpp
  inspector.cpp
  rewriting.cpp
)
target_link_libraries(casemill_validate PUBLIC casemill::answers)
