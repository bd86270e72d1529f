casemill_layer(formats
  folder.cpp
  formats.cpp
  hydro.cpp
  hydro_detection.cpp
  hydro_names.cpp
  kattis.cpp
  kattis_data.cpp
  kattis_generators.cpp
  kattis_grading.cpp
  kattis_submissions.cpp
  polygon.cpp
  polygon_tests.cpp
  xml.cpp
  yaml.cpp
)
target_link_libraries(casemill_formats PUBLIC casemill::files casemill::package PRIVATE ${PUGIXML_LIBRARY} ${RE2_LIBRARY} ${YAML_LIBRARY})
