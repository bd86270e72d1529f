casemill_layer(programs
  build_cache.cpp
  builder.cpp
  bundle.cpp
  endings.cpp
  java.cpp
  languages.cpp
  precompiled_headers.cpp
  program.cpp
  run_directory.cpp
)
target_link_libraries(casemill_programs PUBLIC casemill::result casemill::schedule)
