casemill_layer(grade
  class_grading.cpp
  problem_set.cpp
  roster.cpp
)
target_link_libraries(casemill_grade PUBLIC casemill::find casemill::verify)
