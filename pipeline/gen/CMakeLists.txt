casemill_layer(gen
  file_plan.cpp
  generation.cpp
  input_generator.cpp
  steering.cpp
  value_drawer.cpp
)
target_link_libraries(casemill_gen PUBLIC casemill::flow casemill::games)
