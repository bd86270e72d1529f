casemill_layer(stress
  edits.cpp
  examiner.cpp
  generator.cpp
  ladder.cpp
  reducer.cpp
  renumbering.cpp
  search.cpp
  shrinker.cpp
  parsed_input.cpp
  parsed_input_text.cpp
)
target_link_libraries(casemill_stress PUBLIC casemill::gen casemill::judge casemill::validate)
