casemill_layer(validators
  problem_validator.cpp
  program_validator.cpp
  script_validator.cpp
  validator.cpp
  validator_verdict.cpp
)
target_link_libraries(casemill_validators PUBLIC casemill::programs casemill::validate PRIVATE casemill::checktestdata)
