# As shared libraries, these two added a tenth to the time of a tiny run of any command.
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)
find_library(RE2_LIBRARY NAMES libre2.a re2 REQUIRED)

casemill_layer(package
  ctd/arithmetic.cpp
  ctd/budget.cpp
  ctd/command_parser.cpp
  ctd/evaluator.cpp
  ctd/expression_parser.cpp
  ctd/interpreter.cpp
  ctd/lexer.cpp
  ctd/reader.cpp
  ctd/regex.cpp
  ctd/regex_translator.cpp
  ctd/script.cpp
  ctd/value.cpp
  ctd/variable.cpp
  program_validator.cpp
  script_validator.cpp
  validator.cpp
)
target_link_libraries(casemill_package PUBLIC casemill::judge PRIVATE ${GMP_LIBRARY} ${RE2_LIBRARY})
