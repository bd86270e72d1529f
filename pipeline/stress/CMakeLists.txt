casemill_layer(stress
  counterexample.cpp
  edits.cpp
  generator.cpp
  growing_inputs.cpp
  parsed_input.cpp
  parsed_input_text.cpp
  reducer.cpp
  renumbering.cpp
  saved_case_shrinker.cpp
  search.cpp
  shrinker.cpp
  trial.cpp
)
target_link_libraries(casemill_stress PUBLIC casemill::gen casemill::judge casemill::validate)
