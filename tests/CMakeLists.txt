find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_executable(casemill_tests
  end_to_end/accepted_input_test.cpp
  end_to_end/answers_test.cpp
  end_to_end/command_line_test.cpp
  end_to_end/documentation_test.cpp
  end_to_end/faults_test.cpp
  end_to_end/gen_test.cpp
  end_to_end/layouts_test.cpp
  end_to_end/released_test.cpp
  end_to_end/reports_test.cpp
  end_to_end/shards_test.cpp
  end_to_end/solutions_test.cpp
  end_to_end/tracing_test.cpp
  end_to_end/validate_test.cpp
  end_to_end/hard_inputs_test.cpp
  fuzz/framing.cpp
  fuzz/properties.cpp
  fuzz/seeded_test.cpp
  io/base/files_test.cpp
  io/text/text_test.cpp
  io/text/tokenizer_test.cpp
  layers_test.cpp
  pipeline/flow/flow_test.cpp
  pipeline/games/games_test.cpp
  pipeline/gen/generated_input_test.cpp
  pipeline/problem/problem_test.cpp
  solvers/factoring_test.cpp
  solvers/folds_test.cpp
  solvers/rules_test.cpp
  support/game_tree.cpp
  support/in_process.cpp
  support/sandbox.cpp
)
target_link_libraries(casemill_tests PRIVATE casemill_cli nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(casemill_tests PRIVATE
  CASEMILL_BINARY_DIR="${PROJECT_BINARY_DIR}" CASEMILL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The code under test is in the libraries, and optimising assertions would triple the time to build them.
target_compile_options(casemill_tests PRIVATE -O0)
target_precompile_headers(casemill_tests PRIVATE <gmock/gmock.h> <fmt/format.h> <filesystem> <random>)
add_dependencies(casemill_tests casemill casemill_manual)
gtest_discover_tests(casemill_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
add_subdirectory(io/suite)
