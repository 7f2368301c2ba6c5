find_package(BZip2 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(myriad_bags STATIC
  bag.cpp bag_files.cpp chunked_file.cpp ledger.cpp mcap_file.cpp ros1_file.cpp sqlite_file.cpp storage_file.cpp stream.cpp
  unpacker.cpp)
target_link_libraries(myriad_bags
  PUBLIC myriad_formats
  PRIVATE BZip2::BZip2 SQLite::SQLite3 ZLIB::ZLIB ${LZ4_LIBRARY} ${YAML_CPP_LIBRARIES} ${ZSTD_LIBRARY})

# What the messages mean, above the containers.
add_library(myriad_logs STATIC
  bag_reader.cpp choice.cpp frames.cpp inspection.cpp link_history.cpp log.cpp messages.cpp survey.cpp)
target_link_libraries(myriad_logs PUBLIC myriad_bags)
