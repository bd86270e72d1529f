casemill_layer(judge
  answer_slicer.cpp
  case_index.cpp
  harness.cpp
  program.cpp
  runner.cpp
  solution_stages.cpp
  split_run.cpp
  tracer.cpp
)
target_link_libraries(casemill_judge PUBLIC casemill::answers casemill::process)
