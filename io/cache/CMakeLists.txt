casemill_layer(cache
  cache.cpp
  digest.cpp
)
target_link_libraries(casemill_cache PUBLIC casemill::base ${NETTLE_LIBRARY})
