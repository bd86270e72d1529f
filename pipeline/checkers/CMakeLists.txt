casemill_layer(checkers
  checker.cpp
  kattis_feedback.cpp
  printed_verdicts.cpp
  testlib.cpp
)
target_link_libraries(casemill_checkers PUBLIC casemill::answers casemill::programs PRIVATE ${RE2_LIBRARY})
