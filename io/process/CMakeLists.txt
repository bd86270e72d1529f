casemill_layer(process
  command_line.cpp
  interaction.cpp
  launcher.cpp
  process_tree.cpp
  relay.cpp
  spawner.cpp
  warden.cpp
  warden_process.cpp
  warden_protocol.cpp
  watch.cpp
)
target_link_libraries(casemill_process PUBLIC casemill::base)
