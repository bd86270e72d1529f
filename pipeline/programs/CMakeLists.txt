casemill_layer(programs
  build_cache.cpp
  builder.cpp
  bundle.cpp
  cached_compilation.cpp
  dependencies.cpp
  endings.cpp
  java.cpp
  languages.cpp
  precompiled_headers.cpp
  program.cpp
  run_directory.cpp
  toolchains.cpp
)
target_link_libraries(casemill_programs PUBLIC casemill::cache casemill::result casemill::schedule)
