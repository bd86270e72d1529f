casemill_layer(formats
  cms.cpp
  cms_tests.cpp
  folder.cpp
  formats.cpp
  google.cpp
  hydro.cpp
  hydro_detection.cpp
  hydro_names.cpp
  kattis.cpp
  kattis_bapctools.cpp
  kattis_data.cpp
  kattis_domjudge.cpp
  kattis_grading.cpp
  kattis_kodsport.cpp
  kattis_settings.cpp
  kattis_submissions.cpp
  library_checker.cpp
  other_judges.cpp
  polygon.cpp
  polygon_tests.cpp
  schema.cpp
  script_results.cpp
  sinol.cpp
  subtasks.cpp
  tps.cpp
  xml.cpp
  yaml.cpp
)
target_link_libraries(casemill_formats PUBLIC casemill::files casemill::package PRIVATE ${PUGIXML_LIBRARY} ${RE2_LIBRARY} ${YAML_LIBRARY})

# The Bash library is compiled in, as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kodsport_library.sh)
file(READ kodsport_library.sh library)
file(CONFIGURE OUTPUT kodsport_library.inc CONTENT "R\"bash(@library@)bash\"" @ONLY)
target_include_directories(casemill_formats PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
