find_package(LibArchive REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)

casemill_layer(archive
  archive.cpp
  archive_reader.cpp
  decompressor.cpp
  file_format.cpp
  zip_directory.cpp
  zip_writer.cpp
)
target_link_libraries(casemill_archive PUBLIC casemill::base PRIVATE ${CMAKE_DL_LIBS})
# Headers only: these three libraries are loaded on first use. See lazy_libraries.h.
target_include_directories(casemill_archive SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${ZSTD_INCLUDE_DIR} ${ISAL_INCLUDE_DIR})
