casemill_layer(commands
  bench.cpp
  check.cpp
  explain.cpp
  finding.cpp
  gen.cpp
  grade.cpp
  grundy.cpp
  problems.cpp
  report.cpp
  scaling.cpp
  session.cpp
  solve.cpp
  stress.cpp
  validate.cpp
  verify.cpp
)
target_link_libraries(casemill_commands PUBLIC casemill::grade casemill::options casemill::stress casemill::tasks)
