casemill_layer(base
  columns.cpp
  file.cpp
  machine.cpp
  owner_stamp.cpp
  paths.cpp
  quoting.cpp
  scratch_directory.cpp
  staged_output.cpp
  termination.cpp
  wording.cpp
)
target_link_libraries(casemill_base PUBLIC fmt::fmt Threads::Threads)
