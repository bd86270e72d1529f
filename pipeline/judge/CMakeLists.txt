# These need no oneTBB, so their tests can run under ThreadSanitizer.
casemill_layer(scheduling agenda.cpp scheduler.cpp tracer.cpp)
target_link_libraries(casemill_scheduling PUBLIC casemill::process)

casemill_layer(judge
  answer_slicer.cpp
  arbiter.cpp
  builder.cpp
  bundle.cpp
  checker.cpp
  data_guard.cpp
  endings.cpp
  failing_case.cpp
  input_check.cpp
  java.cpp
  judge.cpp
  kattis_feedback.cpp
  languages.cpp
  number_suspects.cpp
  precompiled_headers.cpp
  program.cpp
  run_directory.cpp
  runner.cpp
  split_run.cpp
  test_job.cpp
  testlib.cpp
  validator_verdict.cpp
)
target_link_libraries(casemill_judge PUBLIC casemill::answers casemill::scheduling)
