casemill_layer(answers
  answer_comparer.cpp
  answer_file.cpp
  answer_map.cpp
  case_labels.cpp
  comparison.cpp
  samples.cpp
  saved_failures.cpp
  solving_stages.cpp
  spacing.cpp
  stored_answer.cpp
  tolerance.cpp
)
target_link_libraries(casemill_answers PUBLIC casemill::flow casemill::games PRIVATE ${GMP_LIBRARY})
