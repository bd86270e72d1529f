casemill_layer(files
  folder_listing.cpp
  identical_files.cpp
  judge_names.cpp
  non_tests.cpp
  omissions.cpp
  package_finder.cpp
  path_claims.cpp
  spooling.cpp
  test_file.cpp
  test_finder.cpp
  unpacker.cpp
)
target_link_libraries(casemill_files PUBLIC casemill::archive)
