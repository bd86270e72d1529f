casemill_layer(split
  number_suspects.cpp
  split_run.cpp
)
target_link_libraries(casemill_split PUBLIC casemill::run)
