add_subdirectory(base)
add_subdirectory(text)
add_subdirectory(process)
add_subdirectory(suite)
