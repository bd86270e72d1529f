target_sources(casemill_tests PRIVATE
  parsed_input_test.cpp
  stress_test.cpp
)

# It runs thousands of times, and crashes on purpose.
add_executable(planted planted.cpp)
target_link_libraries(planted PRIVATE casemill::defaults Threads::Threads)
target_compile_options(planted PRIVATE -O1 -fno-sanitize=all)
target_link_options(planted PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc)
add_dependencies(casemill_tests planted)
