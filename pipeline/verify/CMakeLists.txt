casemill_layer(verify
  assessment.cpp
  grader.cpp
  junk_tests.cpp
  score_sheet.cpp
  selection.cpp
  submission_runs.cpp
  time_limits.cpp
  verifier.cpp
)
target_link_libraries(casemill_verify PUBLIC casemill::plan)
