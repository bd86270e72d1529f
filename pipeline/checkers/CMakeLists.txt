casemill_layer(checkers
  checker.cpp
  kattis_feedback.cpp
  testlib.cpp
)
target_link_libraries(casemill_checkers PUBLIC casemill::answers casemill::programs)
