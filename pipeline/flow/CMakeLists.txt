find_package(TBB REQUIRED)

casemill_layer(flow
  chunk_steps.cpp
  cutter.cpp
  graph.cpp
)
target_link_libraries(casemill_flow PUBLIC casemill::cases casemill::files PRIVATE TBB::tbb)

# oneTBB 2021.8 casts each task after destroying it, which this one check of UBSan reports.
set_source_files_properties(graph.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
