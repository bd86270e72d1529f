target_sources(casemill_tests PRIVATE
  ../../fuzz/checktestdata.cpp
  checktestdata_test.cpp
  validators_test.cpp
)
