casemill_layer(plan
  input_validation.cpp
  made_files.cpp
  plan.cpp
  plan_tests.cpp
  test_script.cpp
)
target_link_libraries(casemill_plan PUBLIC casemill::judge casemill::package)
