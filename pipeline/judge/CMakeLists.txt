casemill_layer(judge
  file_guard.cpp
  input_check.cpp
  interaction.cpp
  judge.cpp
  manager.cpp
  run_context.cpp
  run_test.cpp
)
target_link_libraries(casemill_judge PUBLIC casemill::split)
