find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(casemill_pipeline STATIC
  batch/benchmarking.cpp
  batch/path_claims.cpp
  batch/sharding.cpp
  cases/serial_walk.cpp
  cases/strict_writer.cpp
  cases/walker.cpp
  cases/walker_steps.cpp
  flow/chunk_steps.cpp
  flow/cutter.cpp
  flow/graph.cpp
  games/answer_text.cpp
  games/chunk_solver.cpp
  games/explanation.cpp
  games/referee.cpp
  games/samples.cpp
  games/view_wording.cpp
  gen/file_plan.cpp
  gen/generation.cpp
  gen/input_generator.cpp
  gen/steering.cpp
  gen/value_drawer.cpp
  problem/answer_template.cpp
  problem/catalogue.cpp
  problem/expression.cpp
  problem/game_section.cpp
  problem/input_section.cpp
  problem/layout.cpp
  problem/limits_section.cpp
  problem/problem.cpp
  problem/toml_value.cpp
  problem/wording.cpp
  report/charts.cpp
  report/html.cpp
  report/json.cpp
  report/log.cpp
  report/progress_bar.cpp
  report/report.cpp
  report/summary.cpp
  solution/answer_slicer.cpp
  solution/case_index.cpp
  solution/harness.cpp
  solution/program.cpp
  solution/runner.cpp
  solution/solution_stages.cpp
  solution/split_run.cpp
  solution/tracer.cpp
  stages/answer_comparer.cpp
  stages/answer_file.cpp
  stages/comparison.cpp
  stages/output_map.cpp
  stages/solving_stages.cpp
  stages/test_files.cpp
  validation/audit.cpp
  validation/form_checker.cpp
  validation/identical_files.cpp
  validation/inspector.cpp
  validation/rewriting.cpp
  validation/validator.cpp
)
add_library(casemill::pipeline ALIAS casemill_pipeline)
target_link_libraries(casemill_pipeline
  PUBLIC casemill::io casemill::solvers fmt::fmt
  PRIVATE casemill::configs TBB::tbb spdlog::spdlog tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

# oneTBB 2021.8 casts each task after destroying it, which this one check of UBSan reports.
set_source_files_properties(flow/graph.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)

add_subdirectory(cli)
