find_package(hwy REQUIRED)

casemill_layer(text
  bracket_lists.cpp
  chunk_reader.cpp
  mapped_window.cpp
  output_reader.cpp
  squeezed_text.cpp
  strict_run.cpp
  text_position.cpp
  text_stream.cpp
  token_scanner.cpp
  tokenizer.cpp
  tokenizer_simd.cpp
)
target_link_libraries(casemill_text PUBLIC casemill::base)

# Highway's headers only: loading libhwy 1.0.3 calibrates a timer, which adds 5 ms to every start.
target_include_directories(casemill_text SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
