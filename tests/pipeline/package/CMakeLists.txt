target_sources(casemill_tests PRIVATE
  ../../fuzz/checktestdata.cpp
  ../../fuzz/package_settings.cpp
  ../../support/packages.cpp
  bad_packages_test.cpp
  commands_test.cpp
  dialogues_test.cpp
  kattis_test.cpp
  polygon_and_hydro_test.cpp
  random_kill_test.cpp
  score_sheet_test.cpp
  scores_test.cpp
  validators_test.cpp
)
