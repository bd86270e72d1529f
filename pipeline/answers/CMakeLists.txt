casemill_layer(answers
  answer_comparer.cpp
  answer_file.cpp
  comparison.cpp
  output_map.cpp
  samples.cpp
  solving_stages.cpp
  test_files.cpp
)
target_link_libraries(casemill_answers PUBLIC casemill::flow casemill::games)
