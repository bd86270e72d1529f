casemill_layer(cli
  dispatch.cpp
)
target_link_libraries(casemill_cli PUBLIC casemill::commands)
target_compile_definitions(casemill_cli PRIVATE CASEMILL_VERSION="${PROJECT_VERSION}")

add_executable(casemill main.cpp)
target_link_libraries(casemill PRIVATE casemill_cli)
# Less for the loader to read and to relocate.
target_link_options(casemill PRIVATE LINKER:--gc-sections)
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--fatal-warnings,-z,pack-relative-relocs CASEMILL_PACKS_RELOCATIONS)
if(CASEMILL_PACKS_RELOCATIONS)
  target_link_options(casemill PRIVATE LINKER:-z,pack-relative-relocs)
endif()

# The manual page and the completion come from the same definitions as --help.
add_executable(casemill_describe describe.cpp)
target_link_libraries(casemill_describe PRIVATE casemill_cli)
target_compile_definitions(casemill_describe PRIVATE CASEMILL_VERSION="${PROJECT_VERSION}")
set(manual_page "${PROJECT_BINARY_DIR}/casemill.1")
set(completion "${PROJECT_BINARY_DIR}/casemill.bash")
add_custom_command(OUTPUT "${manual_page}" "${completion}"
  COMMAND casemill_describe "${manual_page}" "${completion}"
  DEPENDS casemill_describe
  VERBATIM)
add_custom_target(casemill_manual ALL DEPENDS "${manual_page}" "${completion}")

install(TARGETS casemill)
install(FILES "${manual_page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${completion}" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME casemill)
