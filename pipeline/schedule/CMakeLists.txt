# This links no oneTBB, so its tests can run under ThreadSanitizer.
casemill_layer(schedule
  job_graph.cpp
  scheduler.cpp
)
target_link_libraries(casemill_schedule PUBLIC casemill::process)
