casemill_layer(find
  finder.cpp
  judge_names.cpp
  omissions.cpp
  walk.cpp
  workload.cpp
)
target_link_libraries(casemill_find PUBLIC casemill::formats casemill::shards)
