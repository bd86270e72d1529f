find_package(nlohmann_json REQUIRED)

casemill_layer(export
  destination.cpp
  export.cpp
  hydro_writer.cpp
  kattis_writer.cpp
  programs.cpp
  python_expression.cpp
  python_validator.cpp
  scoring.cpp
  single_source.cpp
  submissions.cpp
)
target_link_libraries(casemill_export PUBLIC casemill::plan PRIVATE nlohmann_json::nlohmann_json ${RE2_LIBRARY})
casemill_embed(export templates/adapter.cpp templates/token_checker.cpp templates/validator_library.py)

# The templates are sources for judges. Building them here lets the compiler and the linter see them.
add_library(casemill_export_templates OBJECT templates/adapter.cpp templates/token_checker.cpp)
set_target_properties(casemill_export_templates PROPERTIES UNITY_BUILD OFF)
target_link_libraries(casemill_export_templates PRIVATE casemill::defaults)
target_compile_definitions(casemill_export_templates PRIVATE
  ADAPTER_FROM=kTestlib ADAPTER_TO=kKattis ADAPTER_PARTIAL=true ADAPTER_FULL_MARKS=100 ADAPTER_PYTHON=nullptr
  SPACING=kSameLines IGNORES_CASE=true KEEPS_INTEGERS_EXACT=true ABSOLUTE_ERROR="0" RELATIVE_ERROR="0")
