casemill_layer(package
  package.cpp
)
target_link_libraries(casemill_package PUBLIC casemill::run casemill::validators)
