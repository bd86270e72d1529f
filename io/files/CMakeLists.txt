casemill_layer(files
  folder_listing.cpp
  identical_files.cpp
  path_claims.cpp
  spooling.cpp
  test_file.cpp
  unpacker.cpp
)
target_link_libraries(casemill_files PUBLIC casemill::archive)
