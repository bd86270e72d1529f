casemill_layer(trace
  answer_slicer.cpp
  failing_case.cpp
  tracer.cpp
)
target_link_libraries(casemill_trace PUBLIC casemill::split)
