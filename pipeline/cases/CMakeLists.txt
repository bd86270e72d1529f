casemill_layer(cases
  case_index.cpp
  case_values.cpp
  conditions/condition_checker.cpp
  conditions/graph_faults.cpp
  conditions/list_faults.cpp
  conditions/named_check.cpp
  conditions/named_check_graphs.cpp
  flat_cases.cpp
  serial_walk.cpp
  strict_writer.cpp
  token_values.cpp
  walker.cpp
  walker_fields.cpp
  walker_lines.cpp
  walker_repeats.cpp
)
target_link_libraries(casemill_cases PUBLIC casemill::problem casemill::files)
