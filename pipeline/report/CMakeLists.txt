find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

casemill_layer(report
  charts.cpp
  class_html.cpp
  grade_table.cpp
  grundy_html.cpp
  html.cpp
  json.cpp
  junit.cpp
  live_table.cpp
  log.cpp
  package_html.cpp
  package_json.cpp
  package_summary.cpp
  page.cpp
  progress_bar.cpp
  report.cpp
  result_printer.cpp
  status_updater.cpp
  submission_html.cpp
  summary.cpp
  verify_printer.cpp
)
target_link_libraries(casemill_report PUBLIC casemill::result casemill::shards
  PRIVATE spdlog::spdlog_header_only nlohmann_json::nlohmann_json ${PUGIXML_LIBRARY})
