find_package(hwy REQUIRED)
find_package(LibArchive REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(casemill_io STATIC
  archive.cpp
  archive_reader.cpp
  bracket_lists.cpp
  chunk_reader.cpp
  command_line.cpp
  file.cpp
  judge_names.cpp
  machine.cpp
  mapped_window.cpp
  output_reader.cpp
  process_tree.cpp
  quoting.cpp
  scratch_directory.cpp
  staged_output.cpp
  strict_run.cpp
  termination.cpp
  test_finder.cpp
  text_position.cpp
  text_stream.cpp
  token_scanner.cpp
  tokenizer.cpp
  tokenizer_simd.cpp
  warden.cpp
  warden_process.cpp
)
add_library(casemill::io ALIAS casemill_io)

# Highway's headers only: loading libhwy 1.0.3 calibrates a timer, which adds 5 ms to every start.
target_include_directories(casemill_io SYSTEM PRIVATE
  $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>
  ${LibArchive_INCLUDE_DIRS})  # Loaded on first use.
target_link_libraries(casemill_io
  PUBLIC casemill::options Threads::Threads
  PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
