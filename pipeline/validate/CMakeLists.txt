casemill_layer(validate
  form_checker.cpp
  identical_files.cpp
  inspector.cpp
  rewriting.cpp
  validator.cpp
)
target_link_libraries(casemill_validate PUBLIC casemill::answers)
