casemill_layer(run
  output_file.cpp
  runner.cpp
)
target_link_libraries(casemill_run PUBLIC casemill::checkers)
