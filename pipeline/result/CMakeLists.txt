casemill_layer(result
  audit.cpp
  integer.cpp
  package_result.cpp
)
target_link_libraries(casemill_result PUBLIC casemill::text)
