casemill_layer(result
  audit.cpp
  integer.cpp
)
target_link_libraries(casemill_result PUBLIC casemill::text)
