casemill_layer(harden
  hardening.cpp
  mutation.cpp
  slow_search.cpp
)
target_link_libraries(casemill_harden PUBLIC casemill::plan casemill::stress)
