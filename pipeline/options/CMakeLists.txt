set(Boost_USE_STATIC_LIBS ON)  # Loading it would be a twentieth of a tiny run.
find_package(Boost 1.74 REQUIRED COMPONENTS program_options)

casemill_layer(options
  arguments.cpp
  common_options.cpp
  solution_options.cpp
)
target_link_libraries(casemill_options PUBLIC casemill::report casemill::run PRIVATE Boost::program_options)
