casemill_layer(process
  command_line.cpp
  process_tree.cpp
  warden.cpp
  warden_process.cpp
)
target_link_libraries(casemill_process PUBLIC casemill::base)
