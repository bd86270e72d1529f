casemill_layer(plan
  input_validation.cpp
  plan.cpp
  plan_tests.cpp
)
target_link_libraries(casemill_plan PUBLIC casemill::judge casemill::package)
