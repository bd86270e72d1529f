# Every TOML file here is compiled in, as a problem named by its stem.
file(GLOB problem_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${problem_files})

set(entries "")
foreach(path IN LISTS problem_files)
  cmake_path(GET path STEM LAST_ONLY name)
  file(READ "${path}" text)
  string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_problems.inc CONTENT "@entries@" @ONLY)

add_library(casemill_configs INTERFACE)
add_library(casemill::configs ALIAS casemill_configs)
target_include_directories(casemill_configs INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
