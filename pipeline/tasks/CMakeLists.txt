casemill_layer(tasks
  case_handling.cpp
  check_task.cpp
  file_writer.cpp
  generate_task.cpp
  solve_task.cpp
  task.cpp
  validate_task.cpp
)
target_link_libraries(casemill_tasks PUBLIC casemill::plan casemill::trace)
