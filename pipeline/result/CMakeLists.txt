casemill_layer(result
  audit.cpp
)
target_link_libraries(casemill_result PUBLIC casemill::text)
