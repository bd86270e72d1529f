casemill_layer(shards sharding.cpp)
target_link_libraries(casemill_shards PUBLIC casemill::base)
