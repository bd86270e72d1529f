find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

casemill_layer(suite
  archive.cpp
  archive_reader.cpp
  judge_names.cpp
  path_claims.cpp
  sharding.cpp
  test_finder.cpp
)
target_link_libraries(casemill_suite PUBLIC casemill::base PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_include_directories(casemill_suite SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})  # Loaded on first use.
