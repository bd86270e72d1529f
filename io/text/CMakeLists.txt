find_package(hwy REQUIRED)

casemill_layer(text
  bracket_lists.cpp
  chunk_reader.cpp
  gaps.cpp
  kernel_scalar.cpp
  kernel_simd.cpp
  line_ends.cpp
  mapped_window.cpp
  output_reader.cpp
  real_number.cpp
  squeezed_text.cpp
  text_position.cpp
  text_stream.cpp
  token_scanner.cpp
  tokenizer.cpp
)
target_link_libraries(casemill_text PUBLIC casemill::base)

# Highway's headers only: loading libhwy 1.0.3 calibrates a timer, which adds 5 ms to every start.
target_include_directories(casemill_text SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
