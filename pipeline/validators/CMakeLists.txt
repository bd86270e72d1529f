casemill_layer(validators
  program_validator.cpp
  script_validator.cpp
  validator.cpp
  validator_verdict.cpp
)
target_link_libraries(casemill_validators PUBLIC casemill::programs PRIVATE casemill::checktestdata)
