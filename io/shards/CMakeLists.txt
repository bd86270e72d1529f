casemill_layer(shards shard_option.cpp sharding.cpp)
target_link_libraries(casemill_shards PUBLIC casemill::base)
