casemill_layer(cases
  case_index.cpp
  serial_walk.cpp
  strict_writer.cpp
  walker.cpp
  walker_steps.cpp
)
target_link_libraries(casemill_cases PUBLIC casemill::problem casemill::suite)
